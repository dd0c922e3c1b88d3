@param String text
<%-- Indented lines are commands or rows, whose columns line up only in a fixed font. --%>
!{int indented = text.indexOf("\n  ");}
<p>${indented < 0 ? text : text.substring(0, indented)}</p>
@if(indented >= 0)
  <pre>${text.substring(indented + 1).stripIndent()}</pre>
@endif
