package dev.loadlock.jdbc.reading;

import dev.loadlock.core.table.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column as its database declares it, and how its values are fetched. */
public interface JdbcField {
  String name();

  /** Its type in the database's words. Empty text if it has none. */
  String declared();

  /** The type that holds whatever the column may store. Empty if its values must decide. */
  Optional<ColumnType> fixedType();

  /** The type that holds these values, for a column without a fixed type. */
  default Optional<ColumnType> typeOf(JdbcValueCensus values) {
    return values.commonType();
  }

  /** Looks at the values. An engine may know a faster way than fetching each. */
  default JdbcValueCensus census(JdbcSnapshot rows) {
    JdbcValueCensus census = new JdbcValueCensus();
    rows.each(this, census::add);
    return census;
  }

  /** The expression that fetches the column in this type. */
  String selection(ColumnType type);

  /** Null, or a value of a class that {@link Cells} knows. */
  @Nullable Object read(ResultSet row, int position) throws SQLException;

  /** Holds for at least every row in the range. Empty if the database cannot be trusted with it. */
  Optional<Restriction> restriction(CursorBounds bounds, Supplier<JdbcValueCensus> values);

  /** What to do about a value that its declared type should not have held. */
  default String remedy() {
    return "";
  }

  /** What a person should know about how the column is read in this type. */
  default Optional<String> warning(
      ColumnType type, JdbcSnapshot rows, Supplier<JdbcValueCensus> values) {
    return Optional.empty();
  }
}
