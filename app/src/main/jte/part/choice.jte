@param String label
@param String name
@param String hint
<div class="choice">
  <input id="field-${name}" name="${name}" type="checkbox" aria-describedby="hint-${name}">
  <div><label for="field-${name}">${label}</label><p id="hint-${name}" class="hint">${hint}</p></div>
</div>
