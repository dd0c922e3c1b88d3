@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.Section
@import dev.loadlock.app.web.console.Visit
@import dev.loadlock.control.runs.RunPage
@param Visit visit
@param RunPage page
@template.part.frame(visit = visit, title = "Runs", section = Section.RUNS, content = @`
  <h1>Runs</h1>
  @template.part.runLog(visit, page, true, RunPages.showsFailedOnly(visit))
`)
