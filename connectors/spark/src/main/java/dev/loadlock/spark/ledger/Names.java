package dev.loadlock.spark.ledger;

import dev.loadlock.core.table.TableName;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of a table's working copies: branches of it, and tables in {@code _loadlock}. Each
 * holds the generation from which it was made, since a later commit makes it useless.
 */
public record Names(TableName table) {
  static final String LEDGER = "_ledger";
  private static final int LONGEST_STEM = 60;
  private static final Pattern COPY = Pattern.compile(".*_[a-z]+_(\\d{1,18})_\\p{XDigit}{8}");

  public static String random() {
    return UUID.randomUUID().toString().substring(0, 8);
  }

  /** Any catalog takes it, and no other table has it. */
  public String stem() {
    String plain =
        (table.schema() + "__" + table.name())
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9_]", "_");
    UUID digest =
        UUID.nameUUIDFromBytes(
            (table.schema() + '\0' + table.name()).getBytes(StandardCharsets.UTF_8));
    return plain.substring(0, Math.min(plain.length(), LONGEST_STEM))
        + "_"
        + digest.toString().substring(0, 8);
  }

  TableName ledger(String namespace) {
    return new TableName(namespace, stem() + LEDGER);
  }

  public String branch(String use, long generation) {
    return TableName.RESERVED_PREFIX + "_" + use + "_" + generation + "_" + random();
  }

  public String aside(String use, long generation) {
    return stem() + "_" + use + "_" + generation + "_" + random();
  }

  public static boolean isBranch(String copy) {
    return copy.startsWith(TableName.RESERVED_PREFIX + "_");
  }

  /** Empty unless it names a working copy of this table. */
  public OptionalLong generationOf(String name) {
    Matcher copy = COPY.matcher(name);
    return (isBranch(name) || name.startsWith(stem())) && copy.matches()
        ? OptionalLong.of(Long.parseLong(copy.group(1)))
        : OptionalLong.empty();
  }
}
