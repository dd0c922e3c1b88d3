@import dev.loadlock.app.web.console.RunLook
@import dev.loadlock.control.runs.Run
@param Run run
!{RunLook look = RunLook.of(run);}
<span class="chip ${look.tone()}">@template.part.icon(look.icon())${look.label()}</span>
