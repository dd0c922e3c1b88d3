@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.NavigationEntry
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.RunPage
@param PageRequest visit
@param RunPage page
@template.part.frame(visit = visit, title = "Runs", section = NavigationEntry.RUNS, content = @`
  <h1>Runs</h1>
  @template.part.runLog(visit, page, true, RunPages.showsFailedOnly(visit))
`)
