@param String label
@param String name
@param String type = "text"
@param String value = null
@param String hint = null
@param String placeholder = null
@param String autocomplete = "off"
@param boolean required = false
@param boolean first = false
<div class="field">
  <label for="field-${name}">${label}</label>
  <input id="field-${name}" name="${name}" type="${type}" value="${value}" placeholder="${placeholder}" autocomplete="${autocomplete}" autocapitalize="none" aria-describedby="${hint == null ? null : "hint-" + name}" required="${required}" autofocus="${first}">
  @if(hint != null)
    <span id="hint-${name}" class="hint">${hint}</span>
  @endif
</div>
