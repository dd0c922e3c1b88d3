@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param UserPages.Account page
@template.part.formDialog(visit = visit, title = "Remove " + page.user().name() + "?", submit = "Remove user", dangerous = true, done = "The user is removed.", content = @`
  <p>Their sessions and tokens stop working at once. Runs and histories keep the name.</p>
`)
