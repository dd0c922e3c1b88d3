package dev.loadlock.files.csv;

import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.content.Text;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.ScannedFile;
import dev.loadlock.files.scan.ScannedSpan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one delimited file. */
public final class CsvReader {
  private final Text text;
  private final Format format;
  private final CsvSettings settings;
  private final Workspace workspace;

  private CsvReader(Text text, Format format, CsvSettings settings, Workspace workspace) {
    this.text = text;
    this.format = format;
    this.settings = settings;
    this.workspace = workspace;
  }

  public static ScannedFile read(
      Content content, Format format, CsvSettings settings, Workspace workspace) {
    return Text.read(
        content,
        settings.encoding().orElse(null),
        "csv",
        text -> new CsvReader(text, format, settings, workspace).read());
  }

  /** Empty if the file must be read as a whole. So it must if this fails, to word the failure. */
  public static Optional<ScannedSpan> read(
      Content content, Span span, Format format, CsvSettings settings, Workspace workspace)
      throws IOException {
    Optional<Text> text = Text.ifPlainUtf8(content, settings.encoding().orElse(null), "csv");
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Sniffer.Proposal proposal =
        new Sniffer(text.get(), settings)
            .propose(format, settings.quote().orElse("\""), Dialect.Escape.DOUBLED);
    return proposal.warnings().isEmpty()
        ? new CsvScan(text.get(), proposal, settings, workspace).run(span)
        : Optional.empty();
  }

  private ScannedFile read() throws IOException {
    Sniffer sniffer = new Sniffer(text, settings);
    String quote = settings.quote().orElse("\"");
    Sniffer.Proposal standard = sniffer.propose(format, quote, Dialect.Escape.DOUBLED);
    try {
      return scan(standard, List.of());
    } catch (StrayQuote stray) {
      String place = String.valueOf(stray.getMessage());
      try {
        if (stray.isAfterBackslash()) {
          return scan(
              sniffer.propose(format, quote, Dialect.Escape.BACKSLASH),
              List.of(
                  place
                      + " escapes a quote with a backslash, so \\\" and \\\\ inside quotes were"
                      + " read as one character each. Export with doubled quotes to avoid this."));
        }
        if (settings.quote().isEmpty() && standard.dialect().delimiter().equals("\t")) {
          return scan(
              sniffer.propose(format, "", Dialect.Escape.DOUBLED),
              List.of(
                  place
                      + " has text after a closing quote, so all quotes in the file were kept as"
                      + " part of their values. Set csv.quote = \"\" to confirm this."));
        }
      } catch (StrayQuote again) {
        throw again.failure();
      }
      throw stray.failure();
    }
  }

  private ScannedFile scan(Sniffer.Proposal proposal, List<String> reasons) throws IOException {
    return new CsvScan(text, proposal, settings, workspace)
        .run(
            Stream.of(text.warnings(), proposal.warnings(), reasons)
                .flatMap(List::stream)
                .toList());
  }
}
