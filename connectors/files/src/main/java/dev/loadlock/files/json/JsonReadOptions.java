package dev.loadlock.files.json;

import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.content.Text;
import dev.loadlock.files.reading.ReadContext;
import dev.loadlock.files.scan.NullMarkers;
import dev.loadlock.files.scan.ReadOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** {@code path} leads to the list of records, or is empty. */
record JsonReadOptions(NullMarkers nullMarkers, Charset charset, List<String> path)
    implements ReadOptions {
  @Override
  public JsonRows open(Content content, Span span, ReadContext workspace) throws IOException {
    return new JsonRows(
        new Text(content, Optional.of(charset), "json"), span, path, nullMarkers, workspace);
  }
}
