@import dev.loadlock.app.web.console.DriftPage
@import dev.loadlock.core.text.Words
@param DriftPage drift
@param int most
@if(drift.entries().isEmpty())
  @template.part.empty(icon = "table", title = "Nothing is learned yet", content = @`Each run that drift watches adds a bar for every column.`)
@else
  <p class="summary">${drift.learnedRuns() == 0 ? "Drift has only begun to learn." : "The last run was set against " + Words.count(drift.learnedRuns(), "earlier run") + "."} ▼ marks a blocked run.</p>
  <ul class="list">
    @for(DriftPage.ColumnRow row : drift.columns(most))
      <li class="profile">
        <div class="grow">
          <span class="name">${row.last().name()}</span>@if(row.hasDrifted()) <span class="chip bad">Drifted</span>@endif
          <p class="hint">Usual: ${row.last().usual().isEmpty() ? "not known yet" : row.last().usual()}</p>
          <p class="hint">Last run: ${row.last().staged()}</p>
        </div>
        @if(row.level().isPresent())
          @template.part.columnChart(row.level().get())
        @endif
        @template.part.columnChart(row.empty())
      </li>
    @endfor
  </ul>
@endif
