package dev.loadlock.project;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.capture.SlotReaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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
    return readers.stream()
        .filter(reader -> reader.source().reads(stream))
        .flatMap(reader -> reader.schemas().stream())
        // Sources store this spelling, so it must not change.
        .map(place -> "the schema " + place.schema() + " of " + place.database())
        .collect(toSet());
  }
}
