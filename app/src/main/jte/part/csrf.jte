@import dev.loadlock.app.web.console.Visit
@param Visit visit
<input type="hidden" name="csrf" value="${visit.csrfToken()}">
