@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.NavigationEntry
@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.users.Token
@param PageRequest visit
@param UserPages.Account page
!{var user = page.user(); String path = Links.user(user.name()); boolean admin = visit.identity().isAdmin();}
@template.part.frame(visit = visit, title = user.name(), section = NavigationEntry.USERS, content = @`
  <div class="title">
    <div>
      <p class="crumbs">@if(admin)<a href="/users">Users</a> / @endif${page.isOwn() ? "Your account" : "User"}</p>
      <h1>${user.name()}</h1>
    </div>
    <div class="row">
      <a class="button" href="${path}/password" data-dialog>@template.part.icon("key")${user.hasPassword() ? "Change password" : "Set password"}</a>
      @if(admin && !page.isOwn())
        <a class="button" href="${path}/remove" data-dialog>@template.part.icon("bin")Remove user</a>
      @endif
    </div>
  </div>
  <section class="card" aria-label="Grants">
    <header>
      <h2>Grants</h2>
      @if(admin)
        <a class="button" href="${path}/grants" data-dialog>Edit grants</a>
      @endif
    </header>
    <div class="body stack">
      @template.part.grants(user.grants())
      @for(String warning : page.idleGrants())
        @template.part.notice(tone = "caution", content = @`<p>${warning}</p>`)
      @endfor
    </div>
  </section>
  <section class="card" aria-label="Tokens">
    <header>
      <h2>Tokens</h2>
      <a class="button" href="${path}/tokens" data-dialog>@template.part.icon("plus")New token</a>
    </header>
    @if(page.tokens().isEmpty())
      @template.part.empty(icon = "key", title = "No tokens", content = @`A token lets a script or an assistant act as this user, with the same grants.`)
    @else
      <ul class="list">
        @for(Token token : page.tokens())
          <li>
            <div class="grow">
              <p><strong>${token.label().isEmpty() ? "Token " + token.id() : token.label()}</strong></p>
              <p class="hint">${token.label().isEmpty() ? "Issued" : "Token " + token.id() + " · issued"} @template.part.time(visit, token.createdAt())</p>
            </div>
            <a class="button" href="${path}/tokens/${token.id()}/revoke" data-dialog>Revoke</a>
          </li>
        @endfor
      </ul>
    @endif
  </section>
`)
