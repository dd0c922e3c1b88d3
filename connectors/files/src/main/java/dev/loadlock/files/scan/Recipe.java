package dev.loadlock.files.scan;

import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.reading.Workspace;
import java.io.IOException;
import java.io.Serializable;

/** What a scan learned about how a file is written, so that another process can read its rows. */
public interface Recipe extends Serializable {
  RowCursor open(Content content, Span span, Workspace workspace) throws IOException;
}
