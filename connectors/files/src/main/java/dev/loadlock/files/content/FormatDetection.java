package dev.loadlock.files.content;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.listing.ListedFile;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a file's format, and refuses what only passes for data. */
final class FormatDetection {
  private static final Pattern WEB_PAGE =
      Pattern.compile("(?i)\\s*<(!doctype html|html[ >]|\\?xml )");
  private static final Pattern JSON = Pattern.compile("\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]])");
  private static final Pattern JSON_RECORD =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:");
  private static final Pattern OTHER_ARCHIVE =
      Pattern.compile(
          "(?s)BZh\\d1AY&SY|\u00fd7zXZ|7z\u00bc\u00af|Rar!\u001a|.{257}ustar[\\x00 ][0 ]");

  private FormatDetection() {}

  /** {@code head} is its first unpacked bytes, one character each. */
  static Format of(ListedFile file, String head, @Nullable Format setting) {
    if (head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
      throw new RunFailure(
          file.label()
              + " is an old Excel file or a workbook with a password. Save it as xlsx without a"
              + " password, or as CSV.");
    }
    if (OTHER_ARCHIVE.matcher(head).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " is an archive of a kind that is not read. Unpack it, or use gzip or zstd.");
    }
    if (WEB_PAGE.matcher(head).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " holds HTML or XML, such as the error page of a failed download. Export it"
              + " again.");
    }
    if (head.startsWith("PK\u0003\u0004")) {
      return Format.XLSX;
    }
    if (setting != null) {
      return setting;
    }
    if (head.startsWith("PAR1\u0015")) {
      return Format.PARQUET;
    }
    // What remains of a byte-order mark or a wide encoding would hide the first bracket.
    String text = head.replaceAll("[\\x00\u00ef\u00bb\u00bf\u00fe\u00ff]", "");
    Optional<Format> named = Format.byName(file.nameBelowPath());
    if (named.filter(Format.CSV::isLike).isPresent() && JSON_RECORD.matcher(text).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " holds JSON, such as the error reply of a failed download. Export it again, or set format.");
    }
    return named.orElse(
        head.startsWith("PAR1\0")
            ? Format.PARQUET
            : JSON.matcher(text).lookingAt() ? Format.JSON : Format.CSV);
  }
}
