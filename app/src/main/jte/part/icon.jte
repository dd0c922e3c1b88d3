@param String name
<svg class="icon" data-icon="${name}" aria-hidden="true"><use href="#${name}"/></svg>
