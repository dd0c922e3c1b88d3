@import dev.loadlock.app.web.console.Labels
@import dev.loadlock.core.rule.GuardSetting
@import dev.loadlock.core.rule.Rule
@import dev.loadlock.core.text.Words
@param String name
@param String label
@param Rule guard
@param GuardSetting setting
<input type="hidden" name="${name}.was" value="${Words.keyword(setting.mode())}">
<select name="${name}" aria-label="${label}" data-column="${guard.key()}">
  @for(GuardSetting.Mode mode : GuardSetting.Mode.values())
    <option value="${Words.keyword(mode)}" selected="${mode == setting.mode()}">${Labels.of(mode)}</option>
  @endfor
</select>
