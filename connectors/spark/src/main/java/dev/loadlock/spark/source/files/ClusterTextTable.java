package dev.loadlock.spark.source.files;

import dev.loadlock.core.table.Heading;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.Member;
import dev.loadlock.files.scan.ProfiledTable;
import dev.loadlock.files.typing.Conventions;
import dev.loadlock.files.typing.Profile;
import dev.loadlock.spark.source.files.executor.Address;
import dev.loadlock.spark.source.files.executor.Answer;
import dev.loadlock.spark.source.files.executor.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A CSV or JSON file that the executors have scanned. */
record ClusterTextTable(ListedFile file, Address address, List<Part> parts, List<Heading> headings)
    implements ProfiledTable {
  /**
   * A span, and what it holds.
   *
   * @param indexes of its own headings; a span of JSON may lack some of the file's
   */
  record Part(Span span, Answer.Scanned scanned, Map<Heading, Integer> indexes) {}

  static ClusterTextTable of(ListedFile file, List<Scan> scans, List<Answer.Scanned> answers) {
    List<Part> parts = new ArrayList<>();
    Set<Heading> headings = new LinkedHashSet<>();
    long lines = 0;
    long rows = 0;
    for (Answer.Scanned scanned : answers) {
      Map<Heading, Integer> indexes = new HashMap<>();
      scanned.headings().forEach(heading -> indexes.put(heading, indexes.size()));
      parts.add(new Part(scans.get(parts.size()).span().below(lines, rows), scanned, indexes));
      headings.addAll(scanned.headings());
      lines += scanned.lines();
      rows += scanned.rows();
    }
    return new ClusterTextTable(file, scans.get(0).address(), parts, List.copyOf(headings));
  }

  /** The index, in this part's rows, of one of the survey's columns, or -1. */
  static int cellOf(Member<ClusterTextTable> member, Part part, int column) {
    return Optional.ofNullable(member.columns().get(column))
        .map(member.table().headings()::get)
        .map(part.indexes()::get)
        .map(part.scanned().cells()::get)
        .orElse(-1);
  }

  @Override
  public Conventions conventions() {
    return parts.get(0).scanned().conventions();
  }

  @Override
  public Profile profile(int heading) {
    Profile all = new Profile(conventions().dateFormat());
    for (Part part : parts) {
      Integer index = part.indexes().get(headings.get(heading));
      if (index != null) {
        all.include(part.scanned().profiles().get(index));
      }
    }
    return all;
  }

  @Override
  public long rows() {
    return parts.stream().mapToLong(part -> part.scanned().rows()).sum();
  }

  /** Each span repeats those about the header, and a file with others is scanned as one span. */
  @Override
  public List<String> warnings() {
    return parts.get(0).scanned().warnings();
  }
}
