@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.runs.Run
@param PageRequest visit
@param Run page
@template.part.formDialog(visit = visit, title = "Skip the safety guards?", submit = "Run without guards", dangerous = true, content = @`
  <input type="hidden" name="confirmed" value="true">
  <input type="hidden" name="attempt" value="${page.attempt()}">
  <input type="hidden" name="reason" value="${visit.field("reason").orElse("")}">
  <p>No guard will stop this run of <strong>${page.request().name()}</strong> from removing rows of <strong>${page.start().table()}</strong>, even if the source is empty.</p>
`)
