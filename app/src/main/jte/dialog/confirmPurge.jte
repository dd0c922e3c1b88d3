@import dev.loadlock.app.web.console.PurgeDialog
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.core.text.Words
@param PageRequest visit
@param PurgeDialog page
@template.part.formDialog(visit = visit, title = "Erase " + Words.count(page.rows(), "row") + "?", submit = "Erase for good", dangerous = true, content = @`
  <input type="hidden" name="where" value="${page.where()}">
  <input type="hidden" name="reason" value="${page.reason()}">
  <input type="hidden" name="rows" value="${page.rows()}">
  <pre class="code">${page.where()}</pre>
  <p>That is true of <strong>${Words.count(page.rows(), "row")}</strong> in the table now. Rows that match in its copies go too. A purge cannot be undone.</p>
`)
