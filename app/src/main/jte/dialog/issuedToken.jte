@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param dev.loadlock.control.users.Token.Issued page
@template.part.dialog(visit = visit, title = "The new token", content = @`
  <div class="body field" data-reload>
    <label for="secret">Token</label>
    <input id="secret" class="secret" readonly autofocus value="${page.secret()}" aria-describedby="secret-hint">
    <span id="secret-hint" class="hint">Copy it now. Only its hash is stored, so it cannot be shown again.</span>
  </div>
  <footer><button class="button primary" type="button" data-close>Done</button></footer>
`)
