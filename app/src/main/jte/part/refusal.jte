@import dev.loadlock.app.web.console.Advice
@import dev.loadlock.app.web.console.ConsoleTerms
@import dev.loadlock.core.problem.Problem
@import java.util.List
@param List<Problem> problems
<div role="alert">
  @template.part.notice(tone = "bad", content = @`
    @for(Problem problem : problems)
      <p>${problem.summary(ConsoleTerms.TERMS)}</p>
      @template.part.advice(Advice.on(problem))
    @endfor
  `)
</div>
