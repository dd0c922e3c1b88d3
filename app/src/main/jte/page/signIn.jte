@import dev.loadlock.app.web.console.SignInPages
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param SignInPages.Form page
@template.part.document(title = "Sign in", content = @`
  <main class="alone">
    @template.part.brand()
    <form class="card body stack" method="post" action="/sign-in">
      <h1>Sign in</h1>
      @template.part.csrf(visit)
      <input type="hidden" name="next" value="${page.next()}">
      @template.part.field(label = "Name", name = "name", autocomplete = "username", required = true, first = true)
      @template.part.field(label = "Password", name = "password", type = "password", autocomplete = "current-password", required = true)
      <div class="problem"></div>
      <button class="button primary">Sign in</button>
    </form>
    <p class="hint center">Without an account, ask an admin, or see<br><code>loadlock users add --help</code></p>
  </main>
`)
