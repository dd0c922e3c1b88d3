@import dev.loadlock.app.web.console.Labels
@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.guards.HistoryEntry
@import java.util.List
@param PageRequest visit
@param List<HistoryEntry> page
@template.part.dialog(visit = visit, title = "Safety guard history", content = @`
  @if(page.isEmpty())
    @template.part.empty(icon = "clock", title = "No entries yet", content = @`This load's guards have never been changed, skipped or overruled.`)
  @else
    <ol class="list">
      @for(HistoryEntry entry : page)
        <li>
          <div class="grow">
            <div class="row">
              <span class="chip ${entry.kind() == HistoryEntry.Kind.CHANGED ? "active" : "caution"}">${Labels.of(entry.kind())}</span>
              <strong class="grow">${entry.actor()}</strong>
              <span class="hint">@template.part.time(visit, entry.at())</span>
            </div>
            !{String run = entry.runId().map(id -> "Run #" + id).filter(entry.summary()::startsWith).orElse("");}
            <p class="entry">@if(!run.isEmpty())<a href="${Links.run(entry.runId().get())}">${run}</a>@endif${entry.summary().substring(run.length())}</p>
          </div>
        </li>
      @endfor
    </ol>
  @endif
`)
