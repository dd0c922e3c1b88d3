@import dev.loadlock.app.web.console.RunAction
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@param PageRequest visit
@param Run run
@if(RunAction.RERUN.isOffered(visit, run))
  <a class="button bare shield" href="${RunAction.RERUN.path(run)}" data-dialog aria-label="${RunAction.RERUN.label(run)}" title="${RunAction.RERUN.label(run)}">@template.part.icon("shield")</a>
@endif
