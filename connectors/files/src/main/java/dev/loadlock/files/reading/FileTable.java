package dev.loadlock.files.reading;

import dev.loadlock.core.table.Heading;
import dev.loadlock.files.listing.ListedFile;
import java.util.List;

/** What a reader found in one file. */
public interface FileTable {
  ListedFile file();

  List<Heading> headings();

  long rows();

  /** The files that hold its rows, which are others if it is an archive. */
  default List<FileTable> contents() {
    return List.of(this);
  }

  /** About the file as a whole, such as rows that were skipped. */
  List<String> warnings();
}
