@param String tone
@param String icon = "alert"
@param gg.jte.Content content
<div class="notice ${tone}">@template.part.icon(icon)<div class="grow">${content}</div></div>
