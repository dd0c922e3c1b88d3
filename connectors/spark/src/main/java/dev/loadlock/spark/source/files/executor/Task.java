package dev.loadlock.spark.source.files.executor;

import dev.loadlock.files.content.Span;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.ReadContext;
import java.io.IOException;
import java.io.Serializable;

/** Work on one file, or on a span of it. */
public interface Task extends Serializable {
  Address address();

  Span span();

  /** A task whose outcome goes back to Loadlock. */
  interface Question extends Task {
    Answer ask(ListedFile file, ReadContext workspace) throws IOException;
  }
}
