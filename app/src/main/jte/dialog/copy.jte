@import dev.loadlock.app.web.console.LoadPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param LoadPages.Original page
!{var guards = page.guards();}
@template.part.formDialog(visit = visit, title = "Open copy of " + guards.load(), submit = "Create copy", done = "The copy is ready.", content = @`
  <p>The copy is a new file in the project's <code>transformations</code> folder, where you can edit its query. It feeds the same table, and starts switched off, so no schedule runs it.</p>
  @if(guards.inForce().isPresent())
    <p>It starts with the same guards:</p>
    <p class="code">${guards.inForce().get().guards().summary()}</p>
  @endif
  @template.part.field(label = "Name of the copy", name = "name", value = guards.load() + "_copy", required = true, first = true)
  @template.part.field(label = "Source system", name = "source_system", placeholder = page.sourceSystem(), hint = "It owns the rows of this system. If you leave it as " + page.sourceSystem() + ", running the copy replaces the original's rows.")
`)
