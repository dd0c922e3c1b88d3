package dev.loadlock.spark.source.tables;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.source.Misfit;
import dev.loadlock.core.source.Reading;
import dev.loadlock.core.source.SourceColumn;
import dev.loadlock.core.source.Survey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A table's own survey in Spark's types, so that both routes make the same columns. */
class TableSurvey implements Survey {
  private final Survey survey;
  private final List<SourceColumn> columns;

  TableSurvey(Survey survey) {
    this.survey = survey;
    columns =
        survey.columns().stream()
            .<SourceColumn>map(column -> new TableColumn(column, this::misfit))
            .toList();
  }

  Optional<Misfit> misfit(Reading surveyed) {
    return surveyed.from().misfit(surveyed.as().type());
  }

  @Override
  public List<SourceColumn> columns() {
    return columns;
  }

  @Override
  public OptionalLong rows() {
    return survey.rows();
  }

  @Override
  public List<String> warnings(List<Reading> readings) {
    return survey.warnings(TableColumn.surveyed(readings));
  }

  @Override
  public Extract extract(List<Reading> readings) {
    return survey.extract(TableColumn.surveyed(readings));
  }

  @Override
  public Extract extract(List<Reading> readings, CursorRange range) {
    return survey.extract(TableColumn.surveyed(readings), range);
  }

  @Override
  public List<String> primaryKey() {
    return survey.primaryKey();
  }

  @Override
  public String route() {
    return survey.route();
  }

  @Override
  public void verifyUnchanged() {
    survey.verifyUnchanged();
  }

  @Override
  public Optional<RunFailure> explain(RunFailure failure) {
    return survey.explain(failure);
  }

  @Override
  public void close() {
    survey.close();
  }
}
