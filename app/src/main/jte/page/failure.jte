@import dev.loadlock.app.web.console.Console
@import dev.loadlock.app.web.console.PageRequest
@param PageRequest visit
@param Console.Failure page
@if(visit.wantsPart())
  @template.part.refusal(page.problems())
@else
  @template.part.document(title = page.title(), content = @`
    <main class="alone">
      @template.part.brand()
      <div class="card body stack">
        <h1>${page.title()}</h1>
        @template.part.refusal(page.problems())
        <a class="button" href="/">Go to the overview</a>
      </div>
    </main>
  `)
@endif
