@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
<input type="hidden" name="csrf" value="${visit.csrfToken()}">
