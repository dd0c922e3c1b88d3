@import dev.loadlock.app.web.console.RunLook
@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@import java.util.Optional
@param PageRequest visit
@param Optional<Run> last
@if(last.isPresent())
  <a href="${Links.run(last.get().id())}">@template.part.status(last.get())</a>
  <span class="dim small wide">&nbsp;${visit.times().relative(last.get().start().at())}</span>
  @for(String remark : RunLook.decisive(last.get()))
    <span class="chip caution">${remark}</span>
  @endfor
@else
  <span class="dim">Never run</span>
@endif
