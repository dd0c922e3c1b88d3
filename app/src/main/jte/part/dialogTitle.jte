@param String title
<header>
  <h2 id="dialog-title">${title}</h2>
  <button class="button bare" type="button" data-close aria-label="Close">@template.part.icon("close")</button>
</header>
