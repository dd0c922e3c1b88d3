@import dev.loadlock.app.web.console.Visit
@import dev.loadlock.control.assistants.AssistantRequest
@param Visit visit
@param AssistantRequest page
@template.part.formDialog(visit = visit, title = "Decline request #" + page.id() + "?", submit = "Decline", done = "The request is declined.", content = @`
  <div>@template.part.request(visit, page)</div>
`)
