package dev.loadlock.spark.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class StandardSqlTest {
  @Test
  void quotingMeansWhatItDoesOnOtherEngines() {
    assertThat(StandardSql.forSpark("select \"a\"\"`b\", 'it''s \\', `c\"d` from t where r'\\'"))
        .isEqualTo("select `a\"``b`, 'it\\'s \\\\', `c\"d` from t where r '\\\\'");
  }

  @Test
  void aTypeIsRespelledOnlyWhereItIsOne() {
    assertThat(
            StandardSql.forSpark(
                "select cast(f(a) as text) as text, b::timestamptz, cast(c as varchar(3)), 'as text)'"))
        .isEqualTo(
            "select cast(f(a) as string) as text, b::timestamp_ltz, cast(c as varchar(3)), 'as text)'");
  }

  @Test
  void aCommentCannotSwallowWhatFollowsIt() {
    assertThat(StandardSql.forSpark("a -- it's \\\nb /* /*\n*/ c /*+ broadcast(t) */"))
        .isEqualTo("a  \nb  \n c /*+ broadcast(t) */");
  }

  @Test
  void onlyAQuestionMarkOutsideQuotesIsBound() {
    assertThat(StandardSql.bind("select '?', \"?\", ?, ?", List.of("it's", 7)))
        .isEqualTo("select '?', \"?\", 'it''s', 7");
  }
}
