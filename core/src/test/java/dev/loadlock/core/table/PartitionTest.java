package dev.loadlock.core.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class PartitionTest {
  private static final TableShape SHAPE =
      new TableShape(
          List.of(new Column("sold_on", ColumnType.DATE), new Column("price", ColumnType.DOUBLE)),
          List.of(),
          Map.of());

  private static List<Partition> fitted(String text) {
    return Partition.fitted(List.of(Partition.parse(text).orElseThrow()), SHAPE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SoldOn|sold_on",
        "Days( sold_on )|day(sold_on)",
        "bucket(16,sold_on)|bucket(16, sold_on)"
      })
  void aColumnIsNamedAsInOtherSettings(String written, String meant) {
    assertThat(fitted(written)).singleElement().hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {" ", "week(sold_on)", "bucket(sold_on)", "bucket(0, sold_on)", "day(sold_on"})
  void anythingElseIsNoPartition(String written) {
    assertThat(Partition.parse(written)).isEmpty();
  }

  @Test
  void aColumnThatIsMissingOrOfTheWrongTypeIsNamed() {
    assertThatThrownBy(() -> fitted("prise")).hasMessageContaining("the nearest is price");
    assertThatThrownBy(() -> fitted("hour(sold_on)")).hasMessageContaining("that column is date");
    assertThatThrownBy(() -> fitted("bucket(4, price)"))
        .hasMessageContaining("that column is double");
  }
}
