package dev.loadlock.project;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.checkpoint.StoredCursor;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.capture.SlotReaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The sources of a project that capture changes. Several may read one slot. */
final class CapturingSources implements SlotReaders {
  private record CapturingSource(SourceDefinition source, List<TargetSchema> schemas) {}

  private final List<CapturingSource> readers = new ArrayList<>();

  /** Notes a source, with the schemas of all tables that it lists or may discover. */
  void add(SourceDefinition source, List<TargetSchema> schemas) {
    readers.add(new CapturingSource(source, schemas));
  }

  @Override
  public Set<String> places(ChangeStream stream) {
    return of(stream)
        .flatMap(reader -> reader.schemas().stream())
        // Sources store this spelling, so it must not change.
        .map(place -> "the schema " + place.schema() + " of " + place.database())
        .collect(toSet());
  }

  @Override
  public List<String> positions(ChangeStream stream, Cancellation cancellation) {
    return of(stream)
        .flatMap(reader -> reader.source().loads(cancellation).stream())
        .flatMap(definition -> definition.load().stream())
        .flatMap(load -> load.describe(cancellation).cursor().stream())
        .filter(StoredCursor::isPosition)
        .map(StoredCursor::value)
        .toList();
  }

  private Stream<CapturingSource> of(ChangeStream stream) {
    return readers.stream().filter(reader -> reader.source().reads(stream));
  }
}
