package dev.loadlock.project;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.table.ColumnNames;
import dev.loadlock.ports.capture.ChangeStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An entry of {@code [sources]}.
 *
 * @param listed the loads that the file itself names
 * @param discovery finds the others, if it has patterns or is a program
 * @param stream present if it captures changes, and its settings are usable
 */
public record SourceDefinition(
    String name,
    List<LoadDefinition> listed,
    Optional<Discovery> discovery,
    Optional<ChangeStream> stream) {
  public SourceDefinition(String name, List<LoadDefinition> listed, Optional<Discovery> discovery) {
    this(name, listed, discovery, Optional.empty());
  }

  /** Starts the names of a database source's loads. */
  public static String prefix(String source) {
    return ColumnNames.snakeCase(source) + "__";
  }

  /** Stands for all the loads that a source may discover. No load can have this name. */
  public static String wildcard(String source) {
    return prefix(source) + "*";
  }

  public static boolean isWildcard(String name) {
    return name.endsWith("__*");
  }

  /** Returns whether a table that it discovers could be the load of this name. */
  boolean mayName(String load) {
    return load.toLowerCase(Locale.ROOT).startsWith(prefix(name))
        || discovery
            .filter(
                found ->
                    found
                        .chosenNames()
                        .map(names -> names.stream().anyMatch(load::equalsIgnoreCase))
                        .orElse(true))
            .isPresent();
  }

  /** Returns whether a table's name, or one in {@code depends_on}, could mean one of its loads. */
  boolean mayProvide(String needed) {
    return needed.equalsIgnoreCase(name)
        || mayDiscover(needed)
        || listed.stream()
            .anyMatch(
                load ->
                    needed
                        .toLowerCase(Locale.ROOT)
                        .startsWith(load.name().toLowerCase(Locale.ROOT)));
  }

  /** Returns whether this could name a load that only asking the source would show. */
  boolean mayDiscover(String load) {
    return discovery.isPresent() && mayName(load);
  }

  /** Returns whether it captures changes from the same slot as this stream. */
  boolean reads(ChangeStream other) {
    return stream.map(ChangeStream::description).equals(Optional.of(other.description()));
  }

  /** Returns every load that it has now. */
  public List<LoadDefinition> loads(Cancellation cancellation) {
    return Stream.concat(
            listed.stream(),
            discovery.stream().flatMap(others -> others.find(cancellation).stream()))
        .toList();
  }
}
