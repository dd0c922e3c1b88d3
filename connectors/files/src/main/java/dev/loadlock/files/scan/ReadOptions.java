package dev.loadlock.files.scan;

import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.reading.ReadContext;
import java.io.IOException;
import java.io.Serializable;

/** What a scan learned about how a file is written, so that another process can read its rows. */
public interface ReadOptions extends Serializable {
  RowCursor open(Content content, Span span, ReadContext workspace) throws IOException;
}
