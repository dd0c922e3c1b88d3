@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.users.Grant
@import java.util.List
@param PageRequest visit
@param List<Grant> page
@template.part.formDialog(visit = visit, title = "Add user", submit = "Add user", done = "The user is added.", content = @`
  <div class="pair">
    @template.part.field(label = "Name", name = "name", required = true, first = true)
    @template.part.field(label = "Password", name = "password", type = "password", autocomplete = "new-password", hint = "Empty for a user of tokens only.")
  </div>
  @template.part.grantFields(page)
`)
