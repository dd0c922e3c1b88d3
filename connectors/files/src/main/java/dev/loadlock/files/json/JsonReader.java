package dev.loadlock.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Heading;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Text;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.ScannedFile;
import dev.loadlock.files.scan.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads one JSON or JSON Lines file. */
public final class JsonReader {
  private JsonReader() {}

  public static ScannedFile read(
      Content content, Format format, JsonSettings settings, Workspace workspace) {
    return Text.read(
        content,
        settings.encoding().orElse(null),
        "json",
        text -> {
          try {
            Wrapper wrapper =
                settings.records().isPresent()
                    ? new Wrapper(settings.records().get(), List.of())
                    : format == Format.JSONL ? Wrapper.NONE : findWrapper(text, workspace);
            return scan(text, wrapper, settings, workspace);
          } catch (IOException e) {
            throw ListedFile.unreadable(content.file().label(), e);
          }
        });
  }

  private static Wrapper findWrapper(Text text, Workspace workspace) throws IOException {
    String label = text.file().label();
    try (JsonParser parser = JsonSyntax.FACTORY.createParser(text.open())) {
      try {
        return Wrapper.find(parser, label, workspace);
      } catch (JsonProcessingException e) {
        throw JsonSyntax.explain(e, parser, label, workspace);
      }
    }
  }

  private static ScannedFile scan(
      Text text, Wrapper wrapper, JsonSettings settings, Workspace workspace) throws IOException {
    String label = text.file().label();
    try (JsonRows rows = new JsonRows(text, wrapper.path(), settings.nullMarkers(), workspace)) {
      Tally tally = new Tally(settings.conventions()).count(rows, workspace);
      if (tally.rows() > 0 && rows.names().isEmpty()) {
        throw new RunFailure(label + " has only records without keys. Export it again.");
      }
      List<String> warnings = new ArrayList<>(text.warnings());
      warnings.addAll(rows.warnings());
      if (!wrapper.others().isEmpty()) {
        warnings.add(
            label
                + " was read from its list "
                + Words.excerpt(String.join(".", wrapper.path()))
                + "; the keys around it ("
                + Words.excerpt(String.join(", ", wrapper.others()))
                + ") were not loaded. Set json.records to confirm this, or to \"\" to load the"
                + " file as one row.");
      }
      return new ScannedFile(
          text.file(),
          settings.conventions(),
          Heading.of(rows.names()),
          IntStream.range(0, rows.names().size()).boxed().toList(),
          tally,
          warnings,
          () -> new JsonRows(text, wrapper.path(), settings.nullMarkers(), workspace),
          Optional.empty());
    }
  }
}
