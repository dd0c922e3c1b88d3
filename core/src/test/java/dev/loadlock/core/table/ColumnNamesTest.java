package dev.loadlock.core.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNamesTest {
  private static List<String> names(int longest, String... header) {
    List<Heading> headings = Heading.of(List.of(header));
    Map<Heading, String> names =
        ColumnNames.assign(headings, List.of(), ColumnNames::snakeCase, longest);
    return headings.stream().map(names::get).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "CustomerId,customer_id",
    "SUCountry,su_country",
    "userIDs,user_ids",
    "' Unit Price (€) ',unit_price",
    "Größe,größe",
    "ИмяКлиента,имя_клиента",
    "顧客 名,顧客_名",
    "_id,_id",
    "address1,address1",
    "2024 total,2024_total",
    "$$,column",
    "a__b,a__b"
  })
  void namesBecomeSnakeCase(String heading, String name) {
    assertThat(ColumnNames.snakeCase(heading)).isEqualTo(name);
  }

  @Test
  void everyColumnGetsANameOfItsOwn() {
    assertThat(names(63, "id", "v", "v", "V", "v_2", "", "_loadlock_file"))
        .containsExactly("id", "v", "v_3", "v_4", "v_2", "column_6", "loadlock_file");
  }

  @Test
  void namesThatCollideOnceShortenedDoNotDependOnOrder() {
    assertThat(names(7, "ääääb", "ääääa")).containsExactly("ää_2", "äää");
    assertThat(names(7, "ääääa", "ääääb")).containsExactly("äää", "ää_2");
  }

  @Test
  void headingsPairLooselyButNeverByAGuess() {
    List<Heading> known = Heading.of(List.of("Customer Id", "fee$", "fee%"));
    Map<Heading, Heading> pairs = Heading.pair(Heading.of(List.of("FEE%", "customer_id")), known);
    assertThat(pairs)
        .containsExactlyInAnyOrderEntriesOf(
            Map.of(
                new Heading("FEE%", 1), known.get(2), new Heading("customer_id", 1), known.get(0)));
    assertThat(Heading.pair(Heading.of(List.of("fee")), known)).isEmpty();
  }
}
