@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param String page
@template.part.document(title = page, content = @`
  <main class="alone">
    @template.part.brand()
    <form class="card body stack" method="post" action="/sign-out">
      <h1>${page}</h1>
      <p>That form was out of date, or did not come from the console, so this browser may still be signed in.</p>
      @template.part.csrf(visit)
      <button class="button primary">Sign out</button>
    </form>
  </main>
`)
