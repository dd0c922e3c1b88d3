@import dev.loadlock.app.web.console.RowSample
@import java.util.List
@param RowSample sample
<div class="summary ruled row" data-pager>
  <h3 class="grow">${sample.title()} <span class="dim">${sample.extent()}</span></h3>
  <span class="row" hidden>
    <span class="dim" role="status"></span>
    <button class="button" type="button" data-turn="-1" aria-label="Previous ${sample.title().toLowerCase(java.util.Locale.ROOT)}">Previous</button>
    <button class="button" type="button" data-turn="1" aria-label="Next ${sample.title().toLowerCase(java.util.Locale.ROOT)}">Next</button>
  </span>
</div>
<div class="scroll sample" role="region" aria-label="${sample.title()}" tabindex="0">
  <table>
    <thead>
      <tr>
        @for(String column : sample.columns())
          <th scope="col">${column}</th>
        @endfor
      </tr>
    </thead>
    <tbody>
      @for(List<RowSample.Cell> row : sample.rows())
        <tr>
          @for(RowSample.Cell cell : row)
            <td>@if(cell.isChanged())<del>@template.part.value(cell.stored())</del> <ins>@template.part.value(cell.value())</ins>@else@template.part.value(cell.value())@endif</td>
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
