@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.Section
@import dev.loadlock.app.web.console.Visit
@import dev.loadlock.control.runs.Run
@param Visit visit
@param Run page
@template.part.frame(visit = visit, title = "Rows of run #" + page.id(), section = Section.RUNS, content = @`
  <div id="rows-title" class="stack" data-live>
    <div class="row"><h1>Rows of <a href="${Links.run(page.id())}">run #${page.id()}</a></h1>@template.part.status(page)</div>
    @if(!RunPages.offersInspection(visit, page) && RunPages.whyNoRows(page).isEmpty())
      <p class="dim">It holds no rows now. Its own page says what became of it.</p>
    @endif
  </div>
  @template.part.heldRows(visit, page)
`)
