@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@param PageRequest visit
@param Run run
@param gg.jte.Content rows = null
<%-- The rows are read again whenever the attempt, or what became of it, changes. --%>
<div id="run-rows" data-live data-version="${run.attempt()} ${run.status().name()} ${run.disposition().review().name()} ${RunPages.revisionOfRows(visit, run)}">@if(RunPages.offersInspection(visit, run))
  !{String kind = run.failedByCheck() ? "Inspection" : "Held rows"; String inspection = Links.run(run.id()) + "/inspection";}
  <section class="card" aria-label="${kind}">
    <header><h2>${kind}</h2>@if(run.attempt() > 1)<span class="chip caution">Attempt ${run.attempt()}</span>@endif</header>
    @if(rows == null)
      <div class="body" data-include="${inspection}"><a class="dim" href="${inspection}">Reading the rows…</a></div>
    @else
      ${rows}
    @endif
  </section>
@elseif(RunPages.whyNoRows(run).isPresent())
  <section class="card body dim" aria-label="No held rows">${RunPages.whyNoRows(run).get()}</section>
@endif</div>
