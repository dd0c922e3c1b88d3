@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param UserPages.Account page
@template.part.formDialog(visit = visit, title = "Grants of " + page.user().name(), submit = "Save grants", done = "The grants are saved.", content = @`
  <input type="hidden" name="was" value="${String.join(",", page.user().grants().stream().map(Object::toString).toList())}">
  @template.part.grantFields(page.user().grants())
`)
