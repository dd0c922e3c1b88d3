@import dev.loadlock.control.service.LoadState
@import dev.loadlock.control.service.TableRows
@import dev.loadlock.core.text.Words
@import java.util.List
@import java.util.Optional
@param List<LoadState> loads
!{Optional<TableRows> rows = TableRows.of(loads);}
@if(rows.isEmpty())
  <span class="dim">–</span>
@else
  ${Words.number(rows.get().count())}
  @if(!rows.get().whole())
    <div class="hint">last published</div>
  @endif
@endif
