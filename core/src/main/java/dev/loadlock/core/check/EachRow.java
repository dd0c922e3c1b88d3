package dev.loadlock.core.check;

import dev.loadlock.core.measure.CheckContext;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.measure.RowRule;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A row-level check: no row breaks one of these rules. */
public record EachRow(String name, List<RowRule> rules) implements CheckRule {
  @Override
  public Object value() {
    Map<String, Object> block = new LinkedHashMap<>();
    rules.forEach(rule -> block.put(rule.key(), rule.setting()));
    return rules.get(0) instanceof RowRule.Required ? List.copyOf(block.keySet()) : block;
  }

  @Override
  public List<Measure> measures() {
    return List.copyOf(rules);
  }

  @Override
  public Optional<String> judge(Measures batch) {
    return CheckRule.all(
        rules.stream()
            .filter(rule -> batch.of(rule).count() > 0)
            .map(rule -> describe(rule, batch.of(rule), batch.staged())));
  }

  private static String describe(RowRule rule, Tally tally, long staged) {
    String counts =
        "%s in %s of %s"
            .formatted(rule.flaw(), Words.number(tally.count()), Words.count(staged, "row"));
    String columns =
        rule instanceof RowRule.Holding ? Tally.inParentheses(rule.shown()) + " = " : "";
    return tally.examples().isEmpty()
        ? counts
        : counts + ", such as " + columns + tally.describeExamples();
  }

  @Override
  public CheckRule fitted(CheckContext context) {
    return new EachRow(name, rules.stream().map(rule -> rule.fitted(context)).distinct().toList());
  }
}
