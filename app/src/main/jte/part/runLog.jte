@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.RunLook
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@import dev.loadlock.control.runs.RunPage
@import dev.loadlock.core.text.Words
@param PageRequest visit
@param RunPage log
@param boolean named
@param boolean failedOnly
<section id="run-log" class="card" aria-label="Run log" data-live>
  <header>
    <h2>Run log</h2>
    <a class="button" href="${visit.path()}${failedOnly ? "" : "?show=failed"}#run-log">${failedOnly ? "Show all runs" : "Show failed only"}</a>
  </header>
  @if(log.runs().isEmpty())
    @template.part.empty(icon = "runs", title = failedOnly ? "No failed runs" : "No runs yet", content = @`Runs appear here whether a person, a schedule or an assistant starts them.`)
  @else
    <div class="scroll">
      <table>
        <thead>
          <tr>
            <th scope="col">Run</th>
            <th scope="col">Result</th>
            <th scope="col" class="wide">Date</th>
            <th scope="col" class="wide">Started</th>
            <th scope="col" class="wide number">Took</th>
            <th scope="col" class="wide number">Staged</th>
            <th scope="col" class="wide number">Published</th>
            <th scope="col" class="fit"><span class="unseen">Actions</span></th>
          </tr>
        </thead>
        <tbody>
          @for(Run run : log.runs())
            <tr>
              <th scope="row">
                <a href="${Links.run(run.id())}">#${run.id()}@if(named) <span class="name">${run.request().name()}</span>@endif</a>
                <div class="hint phone">${run.request().parameters().date().toString()} · ${Words.count(run.rows().staged(), "row")}</div>
                <div class="hint phone">${String.join(" · ", run.remarks())}</div>
              </th>
              <td>@template.part.status(run)<div class="hint wide">${RunLook.notes(run)}</div></td>
              <td class="wide"><time>${run.request().parameters().date().toString()}</time></td>
              <td class="wide">@template.part.time(visit, run.start().at())<div class="hint">${run.start().actor()}</div></td>
              <td class="wide number">${run.took()}</td>
              <td class="wide number">${Words.number(run.rows().staged())}</td>
              <td class="wide number">${Words.number(run.rows().published())}</td>
              <td class="fit">@template.part.shield(visit, run)</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
  @if(!log.isNewest() || log.hasOlder())
    <footer>
      @if(!log.isNewest())
        <a class="button" href="${visit.path()}${failedOnly ? "?show=failed" : ""}#run-log">Newest</a>
      @endif
      @if(log.hasOlder())
        <a class="button" href="${visit.path()}?${failedOnly ? "show=failed&" : ""}before=${log.runs().get(log.runs().size() - 1).id()}#run-log">Older</a>
      @endif
    </footer>
  @endif
</section>
