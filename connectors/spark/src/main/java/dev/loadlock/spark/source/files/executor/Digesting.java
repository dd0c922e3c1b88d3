package dev.loadlock.spark.source.files.executor;

import dev.loadlock.files.content.Span;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.ReadContext;

/** Takes the digest by which a loaded file is remembered. */
public record Digesting(Address address) implements Task.Question {
  @Override
  public Span span() {
    return Span.WHOLE;
  }

  @Override
  public Answer ask(ListedFile file, ReadContext workspace) {
    return new Answer.Digest(file.digest());
  }
}
