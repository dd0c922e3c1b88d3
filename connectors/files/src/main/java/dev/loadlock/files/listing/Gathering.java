package dev.loadlock.files.listing;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A listing in the making, and the rules by which a name counts as that of data. */
final class Gathering {
  private static final Pattern HOUSEKEEPING =
      Pattern.compile(
          "\\..*|~\\$.*|_(SUCCESS|(common_)?metadata|temporary|spark_metadata|delta_log)"
              + "|_(started|committed)_\\d+|_loadlock|__MACOSX|(?i:thumbs\\.db|desktop\\.ini)"
              + "|(?i:.*\\.(crc|tmp|temp|part|partial|filepart|crdownload|inprogress|_COPYING_))");
  private static final Pattern NOTICE =
      Pattern.compile("(?i)(readme|licen[cs]e|notice|changelog|manifest|\\w+sums)(\\.txt)?");
  private static final Pattern NEUTRAL_EXTENSION = Pattern.compile("|txt|dat|\\d+");
  private static final Pattern DOCUMENT_EXTENSION =
      Pattern.compile("md|pdf|docx?|html?|png|jpe?g|md5|sha\\d*|toml|ya?ml|bak|duckdb|wal");
  private static final int MOST_NAMED = 5;

  private final @Nullable Format format;
  private final List<ListedFile> files = new ArrayList<>();
  private final Set<String> passedOver = new TreeSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** {@code format} is the user's, if any. */
  Gathering(@Nullable Format format) {
    this.format = format;
  }

  /** Whether a file or a folder of this name is passed over in silence. */
  static boolean isHousekeeping(String name) {
    return HOUSEKEEPING.matcher(name).matches();
  }

  boolean looksLikeData(String name) {
    Optional<Format> named = Format.byName(name);
    if (named.isPresent()) {
      return format == null || format.isLike(named.get());
    }
    String extension = Format.extension(name);
    return !NOTICE.matcher(name).matches()
        && (format == null
            ? NEUTRAL_EXTENSION.matcher(extension).matches()
            : !DOCUMENT_EXTENSION.matcher(extension).matches());
  }

  void add(ListedFile file) {
    files.add(file);
  }

  void passOver(String label) {
    passedOver.add(label);
  }

  void noteFolder(String label) {
    if (("/" + label).endsWith("/_delta_log")) {
      warnings.add(
          label
              + " marks a Delta table. Its log is not read, so rows that the table has deleted"
              + " or replaced may be loaded too. Export the table to plain files.");
    }
  }

  Listing finish() {
    files.sort(Comparator.comparing(ListedFile::nameBelowPath, NaturalOrder::compare));
    if (!passedOver.isEmpty()) {
      warnings.add(
          "Passed over "
              + Words.count(passedOver.size(), "file")
              + " whose name does not show it to be data in a format that is read ("
              + passedOver.stream().limit(MOST_NAMED).collect(joining(", "))
              + (passedOver.size() > MOST_NAMED ? ", ..." : "")
              + "). To choose the files, end path with a glob such as *.csv.");
    }
    return new Listing(List.copyOf(files), List.copyOf(warnings));
  }
}
