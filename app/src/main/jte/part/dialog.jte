@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param String title
@param gg.jte.Content content
<%-- A dialog whose address is opened directly is a page of its own. --%>
@if(visit.wantsPart())
  @template.part.dialogTitle(title)
  ${content}
@else
  @template.part.frame(visit = visit, title = title, section = null, content = @`
    <section class="card narrow">
      <header><h1>${title}</h1></header>
      ${content}
    </section>
  `)
@endif
