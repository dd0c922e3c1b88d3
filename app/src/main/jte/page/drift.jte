@import dev.loadlock.app.web.console.DriftPage
@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.NavigationEntry
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param DriftPage page
@template.part.frame(visit = visit, title = "Columns of " + page.load().name(), section = NavigationEntry.OVERVIEW, content = @`
  <div class="title">
    <div>
      <p class="crumbs"><a href="/">Overview</a> / <a href="${Links.load(page.load().name())}">${page.load().name()}</a></p>
      <h1>Columns of ${page.load().name()}</h1>
    </div>
  </div>
  <section class="card" aria-label="Columns per run">
    <header><h2>Columns per run</h2></header>
    @template.part.driftColumns(page, page.columnCount())
  </section>
`)
