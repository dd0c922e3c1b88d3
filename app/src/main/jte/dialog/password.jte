@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param UserPages.Account page
@template.part.formDialog(visit = visit, title = "Password of " + page.user().name(), submit = "Save password", done = "The password is saved.", content = @`
  @if(page.isOwn())
    @template.part.field(label = "Current password", name = "current", type = "password", autocomplete = "current-password", required = true, first = true)
  @endif
  @template.part.field(label = "New password", name = "password", type = "password", autocomplete = "new-password", required = true, first = !page.isOwn(), hint = "This signs the user out everywhere. Their tokens keep working.")
`)
