package dev.loadlock.example;

import dev.loadlock.api.Check;
import dev.loadlock.api.Loadlock;
import dev.loadlock.api.Outcome;
import dev.loadlock.api.Rows;
import dev.loadlock.api.Table;
import java.nio.file.Path;
import java.util.List;

public class FirstLoad {
  record User(long id, String name) {}

  public static void main(String[] arguments) {
    List<User> users = List.of(new User(1, "Ada"), new User(2, "Grace"));
    Table table =
        Table.ofRecords("users", User.class, Rows.of(users))
            .checks(Check.unique("id"), Check.notNull("name"));
    Outcome outcome = Loadlock.duckDb(Path.of("warehouse.duckdb")).run(table).orThrow();
    System.out.println(outcome.message());
  }
}
