package dev.loadlock.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.ParsedQuery;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignParserTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select doc #>> '{a,b}' from raw.t",
        "select 1 from raw.t where doc ? 'a'",
        "with x as (select doc #> '{a}' from \"raw\".t) select * from x"
      })
  void operatorsThatOnlyPostgresHasDoNotHideATable(String sql) {
    assertThat(ForeignParser.parse(List.of(sql), "public"))
        .containsExactly(new ParsedQuery.Reads(Set.of(new TableName("raw", "t"))));
  }
}
