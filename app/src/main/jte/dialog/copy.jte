@import dev.loadlock.app.web.console.Visit
@import dev.loadlock.control.service.LoadGuards
@param Visit visit
@param LoadGuards page
@template.part.formDialog(visit = visit, title = "Open copy of " + page.load(), submit = "Create copy", done = "The copy is ready.", content = @`
  <p>The copy is a new file in the project's <code>transformations</code> folder, where you can edit its query. It feeds the same table.</p>
  @if(page.inForce().isPresent())
    <p>It starts with the same guards:</p>
    <p class="code">${page.inForce().get().guards().summary()}</p>
  @endif
  @template.part.field(label = "Name of the copy", name = "name", value = page.load() + "_copy", required = true, first = true)
`)
