@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param java.time.Instant at
<time datetime="${at.toString()}" title="${visit.times().zoneName()}">${visit.times().exact(at)}</time>
