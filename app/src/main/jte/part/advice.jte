@import dev.loadlock.app.web.console.Advice
@import java.util.List
@param List<Advice> all
@if(!all.isEmpty())
  <ul class="advice">
    @for(Advice advice : all)
      <li>${advice.purpose()}: @if(advice.path().isPresent())<a href="${advice.path().get()}" data-dialog="${advice.isDialog() ? advice.label() : null}">${advice.label()}</a>@else<code>${advice.label()}</code>@endif</li>
    @endfor
  </ul>
@endif
