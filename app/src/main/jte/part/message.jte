@import dev.loadlock.app.web.console.Labels
@param String text
<%-- Indented lines are commands or rows, whose columns line up only in a fixed font. --%>
@for(String block : Labels.blocks(text))
  @if(block.startsWith("  "))
    <pre>${block.stripIndent()}</pre>
  @else
    <p>${block}</p>
  @endif
@endfor
