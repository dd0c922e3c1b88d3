@import dev.loadlock.app.web.console.RunAction
@import dev.loadlock.app.web.console.RunLook
@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@import dev.loadlock.core.gate.Gate
@param PageRequest visit
@param RunPages.Proposal page
!{Run run = page.run();}
@template.part.formDialog(visit = visit, title = RunAction.RERUN.label(run), submit = "Continue", content = @`
  <p><strong>${run.request().name()}</strong> for ${run.request().parameters().date().toString()}</p>
  <p>${page.action().explain(run)}</p>
  <input type="hidden" name="attempt" value="${run.attempt()}">
  @if(run.hold().isPresent())
    <p>${run.hold().get().workflow().map("The workflow "::concat).orElse("Its workflow")} stays held until run #${run.id()} is dismissed.</p>
  @endif
  @template.part.notice(tone = "caution", content = @`
    <p><strong>${run.overruling() == Gate.Mode.SKIP_GUARDS ? "Rows can be removed." : "Unusual values will be published."}</strong> ${RunLook.headline(run)}</p>
  `)
  @template.part.field(label = "Reason", name = "reason", hint = "Optional. It goes into the guard history, with your name.", first = true)
`)
