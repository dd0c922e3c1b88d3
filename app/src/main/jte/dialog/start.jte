@import dev.loadlock.app.web.console.StartDialog
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param StartDialog page
@template.part.formDialog(visit = visit, title = "Run " + page.name(), submit = "Start run", content = @`
  <div class="pair">
    @template.part.field(label = "Date", name = "date", type = "date", value = page.today().toString(), required = true, first = true)
    @template.part.field(label = "Synchronize days", name = "synchronize_days", type = "number", placeholder = page.synchronizeDays())
    @template.part.field(label = "Loop increment", name = "loop_increment", placeholder = page.loopIncrement())
  </div>
  <p class="hint">${page.windowHint()}</p>
  @template.part.choice("Test run", "test", "Stages and checks the rows, and publishes nothing.")
  @if(page.maySkipGuards())
    @template.part.choice("Skip safety guards for this run", "skip_guards", "Rows can be removed. Checks still apply, and the guard history records it.")
    @template.part.choice("Accept drift for this run", "accept_drift", "Unusual values are published, and become the norm. Guards and checks still apply.")
  @endif
  @template.part.field(label = "Reason", name = "reason", hint = "Optional. It is kept with the run.")
`)
