@import dev.loadlock.app.web.console.RowSample
@import java.util.List
@param RowSample sample
<h3 class="summary ruled">${sample.title()} <span class="dim">${sample.extent()}</span></h3>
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
