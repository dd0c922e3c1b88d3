package dev.loadlock.duckdb;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.ParsedQuery;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.Statements;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.util.TablesNamesFinder;

/**
 * Finds the tables that another engine's query reads, which that engine can tell only once they
 * exist. DuckDB's parser is already loaded and knows most of its syntax; JSqlParser knows most of
 * the rest.
 */
public final class ForeignParser {

  private ForeignParser() {}

  /** A table without a schema is taken to be in {@code defaultSchema}. */
  public static List<ParsedQuery> parse(List<String> queries, String defaultSchema) {
    List<ParsedQuery> parsed = DuckDbParser.parse(queries, defaultSchema);
    return IntStream.range(0, queries.size())
        .mapToObj(
            i ->
                parsed.get(i) instanceof ParsedQuery.Unreadable
                    ? Fallback.parse(queries.get(i), defaultSchema).orElse(parsed.get(i))
                    : parsed.get(i))
        .toList();
  }

  /** A class of its own, so that the library is loaded only when it is needed. */
  private static final class Fallback {
    static Optional<ParsedQuery> parse(String sql, String defaultSchema) {
      try {
        Statements statements = CCJSqlParserUtil.parseStatements(sql);
        if (statements.size() != 1 || !(statements.get(0) instanceof Select)) {
          return Optional.empty();
        }
        return Optional.of(
            new ParsedQuery.Reads(
                new TablesNamesFinder<Void>()
                    .getTables(statements.get(0)).stream()
                        .map(spelled -> table(spelled, defaultSchema))
                        .collect(Collectors.toSet())));
      } catch (JSQLParserException | RuntimeException e) {
        return Optional.empty();
      }
    }

    private static TableName table(String spelled, String defaultSchema) {
      List<String> parts =
          Pattern.compile("\"((?:[^\"]|\"\")*)\"|[^.]+")
              .matcher(spelled)
              .results()
              .map(
                  part ->
                      part.group(1) == null ? part.group() : part.group(1).replace("\"\"", "\""))
              .toList();
      return new TableName(
          parts.size() > 1 ? parts.get(parts.size() - 2) : defaultSchema,
          parts.get(parts.size() - 1));
    }
  }
}
