@import dev.loadlock.app.web.console.GuardForm
@import dev.loadlock.app.web.console.Links
@import dev.loadlock.app.web.console.Visit
@import dev.loadlock.control.guards.GuardsInForce
@import dev.loadlock.control.users.Action
@import dev.loadlock.core.gate.Guard
@import dev.loadlock.core.gate.GuardSetting
@import dev.loadlock.core.project.LoadDefinition
@import java.util.Optional
@param Visit visit
@param LoadDefinition load
@param Optional<GuardsInForce> inForce
!{String path = Links.load(load.name()) + "/guards"; boolean editable = visit.may(Action.EDIT, load);}
<section id="guards" class="card" aria-label="Data safety guards" data-live>
  <header>
    <h2>Data safety guards</h2>
    @if(inForce.isPresent())
      <a class="button" href="${path}/history" data-dialog="Safety guard history">@template.part.icon("clock")History</a>
    @endif
  </header>
  @if(!load.guardsKnown())
    @template.part.empty(icon = "shield", title = "Its guards are not known", content = @`They depend on a variable that is not set where the server runs.`)
  @elseif(inForce.isEmpty())
    @template.part.empty(icon = "shield", title = "No guards", content = @`${GuardForm.whyNone(load)}`)
  @else
    <p class="summary">${inForce.get().guards().summary()}</p>
    <form method="post" action="${path}" data-done="The guards are saved." autocomplete="off">
      <fieldset disabled="${!editable}">
        <ul class="list">
          @for(Guard guard : Guard.values())
            !{GuardSetting setting = inForce.get().guards().of(guard); String key = guard.key(); var obstacle = GuardForm.obstacle(load, guard);}
            @if(guard == Guard.KEY_LOSS)
              <li class="heading">Further guards</li>
            @endif
            <li class="guard">
              <input type="hidden" name="${key}.was" value="${GuardForm.spell(setting)}">
              <div class="choice grow">
                <input id="guard-${key}" name="${key}" type="checkbox" role="switch" aria-describedby="hint-${key}" disabled="${obstacle.isPresent() && setting.mode() == GuardSetting.Mode.OFF}" checked="${setting.mode() != GuardSetting.Mode.OFF}">
                <div>
                  <label for="guard-${key}">${GuardForm.label(guard)}</label>
                  @if(inForce.get().originOf(guard) == GuardsInForce.Origin.OVERRIDE)
                    <span class="chip active" title="Set here, until the project file's own value changes">Override</span>
                  @elseif(inForce.get().originOf(guard) == GuardsInForce.Origin.FILE)
                    <span class="chip neutral">Project file</span>
                  @endif
                  <p id="hint-${key}" class="hint">${obstacle.map(why -> "It " + why + ".").orElse(GuardForm.hint(guard))}</p>
                </div>
              </div>
              <div class="options" role="group" aria-label="${guard.title()} options">
                @if(setting.limit().isPresent())
                  <label>Limit (%) <input class="percent" name="${key}.limit" type="number" min="0" max="100" required value="${setting.limit().get().value()}"></label>
                @endif
                <label><input name="${key}.warn" type="checkbox" data-warn checked="${setting.mode() == GuardSetting.Mode.WARN}"> Only warn</label>
              </div>
            </li>
          @endfor
        </ul>
      </fieldset>
      @if(editable)
        <footer>
          @template.part.csrf(visit)
          <div class="problem"></div>
          @if(inForce.get().origins().containsValue(GuardsInForce.Origin.OVERRIDE))
            <a class="button" href="${path}/reset" data-dialog>Drop overrides</a>
          @endif
          <button class="button primary">Save guards</button>
        </footer>
      @endif
    </form>
  @endif
</section>
