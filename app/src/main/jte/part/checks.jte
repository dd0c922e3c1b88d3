@import dev.loadlock.core.check.CheckRule
@import dev.loadlock.core.check.Checks
@param Checks checks
<ul class="list">
  @for(CheckRule check : checks.all())
    <li>
      <code class="grow">${check.describe()}</code>
      @if(checks.warnOnly().contains(check.name()))
        <span class="chip caution">Warns</span>
      @elseif(checks.quarantine().filter(rule -> rule.checks().contains(check.name())).isPresent())
        <span class="chip caution">Quarantines up to ${checks.quarantine().get().max().toString()}</span>
      @else
        <span class="chip neutral">Blocks</span>
      @endif
    </li>
  @endfor
</ul>
