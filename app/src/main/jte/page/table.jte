@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.LoadPages
@import dev.loadlock.app.web.console.RunPages
@import dev.loadlock.app.web.console.NavigationEntry
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.users.Action
@param PageRequest visit
@param LoadPages.TablePage page
!{var table = page.state().table();}
@template.part.frame(visit = visit, title = table.name(), section = NavigationEntry.OVERVIEW, content = @`
  <div class="title">
    <div>
      <p class="crumbs"><a href="/">Overview</a> / ${page.state().isFact() ? "Fact" : "Dimension"}</p>
      <h1>${table.name()}</h1>
      @if(!table.description().isEmpty())
        <p class="dim">${table.description()}</p>
      @endif
    </div>
    @if(!table.loads().isEmpty())
      <div class="row">
        @if(visit.may(Action.EDIT, table.loads().get(0)))
          <a class="button" href="/batch?table=${Links.encode(table.name())}">@template.part.icon("sliders")Batch edit</a>
        @endif
        @if(visit.may(Action.OVERRULE, table.loads().get(0)))
          <a class="button" href="${Links.load(table.loads().get(0).name())}/purge" data-dialog>@template.part.icon("bin")Purge rows</a>
        @endif
        @if(visit.may(Action.EXECUTE, table.loads().get(0)))
          <a class="button primary" href="${Links.table(table.name())}/run" data-dialog>@template.part.icon("play")Run</a>
        @endif
      </div>
    @endif
  </div>
  <div id="transformations" class="stack" data-live>
    <section class="card" aria-label="Transformations">
      <header>
        <h2>Transformations <span class="chip neutral">${table.loads().size()}</span></h2>
        @if(page.state().size().isPresent())
          <span class="dim">Rows in the table: ${page.state().size().get().describe()}</span>
        @endif
      </header>
      @if(table.loads().isEmpty())
        @template.part.empty(icon = "table", title = "Nothing feeds this table", content = @`Add a transformation with <code>table = "${table.name()}"</code> to the project file.`)
      @else
        @template.part.loadTable(visit, "Pattern", page.state().loads(), false)
      @endif
    </section>
    @for(LoadPages.Feeder feeder : page.feeders())
      <section class="card" aria-label="Rows per run of ${feeder.load().name()}">
        <header>
          <h2>Rows per run of <a href="${Links.load(feeder.load().name())}">${feeder.load().name()}</a></h2>
          <span class="chip neutral">${feeder.load().settings().write().feed().get().sourceSystem()}</span>
        </header>
        @template.part.chart(feeder.chart())
        <div class="ruled">@template.part.facts(feeder.rules())</div>
      </section>
    @endfor
  </div>
  @template.part.runLog(visit, page.log(), true, RunPages.showsFailedOnly(visit))
`)
