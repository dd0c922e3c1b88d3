@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param String title
@param String submit
@param boolean dangerous = false
@param String done = null
@param gg.jte.Content content
@template.part.dialog(visit = visit, title = title, content = @`
  <form method="post" action="${visit.path()}" data-done="${done}">
    @template.part.csrf(visit)
    <div class="body stack">
      ${content}
      <div class="problem"></div>
    </div>
    <footer>
      <button class="button" type="button" data-close>Cancel</button>
      <button class="button ${dangerous ? "danger" : "primary"}">${submit}</button>
    </footer>
  </form>
`)
