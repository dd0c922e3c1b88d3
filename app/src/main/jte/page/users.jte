@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.NavigationEntry
@import dev.loadlock.app.web.console.UserPages
@import dev.loadlock.app.web.console.PageRequest
@import dev.loadlock.control.users.User
@param PageRequest visit
@param UserPages.Directory page
@template.part.frame(visit = visit, title = "Users", section = NavigationEntry.USERS, content = @`
  <div class="title">
    <h1>Users</h1>
    <a class="button primary" href="/add-user" data-dialog>@template.part.icon("plus")Add user</a>
  </div>
  <div class="card scroll">
    <table>
      <thead><tr><th scope="col">Name</th><th scope="col">Grants</th><th scope="col" class="wide">Signs in with</th><th scope="col" class="wide">Added</th></tr></thead>
      <tbody>
        @for(User user : page.users())
          <tr>
            <th scope="row"><a class="name" href="${Links.user(user.name())}">${user.name()}</a></th>
            <td>@template.part.grants(user.grants())</td>
            <td class="wide dim">${user.hasPassword() ? "Password" : "Tokens only"}</td>
            <td class="wide dim">@template.part.time(visit, user.createdAt())</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
  <section class="card" aria-label="Recent changes">
    <header><h2>Recent changes</h2></header>
    <ol class="list">
      @for(var event : page.events())
        <li>
          <p class="grow"><strong>${event.user()}</strong> · ${event.summary()}</p>
          <span class="hint">${event.actor()} · @template.part.time(visit, event.at())</span>
        </li>
      @endfor
    </ol>
  </section>
`)
