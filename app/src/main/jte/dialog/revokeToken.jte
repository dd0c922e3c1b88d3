@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param Long page
@template.part.formDialog(visit = visit, title = "Revoke token " + page + "?", submit = "Revoke", dangerous = true, done = "The token is revoked.", content = @`
  <p>Whatever uses this token loses its access at once.</p>
`)
