@param String icon
@param String title
@param gg.jte.Content content
<div class="empty">
  <span class="badge neutral">@template.part.icon(icon)</span>
  <strong>${title}</strong>
  <p>${content}</p>
</div>
