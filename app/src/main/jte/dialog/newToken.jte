@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param UserPages.Account page
@template.part.formDialog(visit = visit, title = "New token for " + page.user().name(), submit = "Create token", content = @`
  @template.part.field(label = "Label", name = "label", hint = "Optional. What the token is for.", first = true)
`)
