@import java.util.List
@param List<String> reasons
<div role="alert">
  @template.part.notice(tone = "bad", content = @`
    @for(String reason : reasons)
      <p>${reason}</p>
    @endfor
  `)
</div>
