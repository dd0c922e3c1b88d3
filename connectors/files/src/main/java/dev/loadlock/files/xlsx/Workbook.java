package dev.loadlock.files.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.ListedFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** An open xlsx file: its sheets, and what their cells refer to. */
final class Workbook implements Closeable {
  /** A sheet of cells, and the name of its part. */
  record Sheet(String name, boolean hidden, String part) {}

  private record Relation(String type, String target) {}

  private final ListedFile file;
  private final ZipFile zip;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<NumberStyle> styles = new ArrayList<>();
  private final SharedStrings strings = new SharedStrings();
  private NumberStyle.Epoch epoch = NumberStyle.Epoch.YEAR_1900;

  private Workbook(ListedFile file, ZipFile zip) {
    this.file = file;
    this.zip = zip;
  }

  /** {@code path} holds the file's uncompressed bytes. */
  static Workbook open(ListedFile file, Path path, Cancellation cancellation) throws IOException {
    ZipFile zip;
    try {
      zip = new ZipFile(path.toFile(), ISO_8859_1);
    } catch (ZipException | EOFException e) {
      throw Part.damaged(file, e);
    }
    Workbook workbook = new Workbook(file, zip);
    try {
      workbook.load(cancellation);
      return workbook;
    } catch (IOException | RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  ListedFile file() {
    return file;
  }

  List<Sheet> sheets() {
    return sheets;
  }

  SharedStrings strings() {
    return strings;
  }

  NumberStyle.Epoch epoch() {
    return epoch;
  }

  NumberStyle style(int index) {
    return index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.GENERAL;
  }

  Part part(String name) throws IOException {
    return new Part(file, zip, entry(name).orElseThrow(() -> Part.damaged(file, null)));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  // Writers disagree on the case of names, and on which slash parts them.
  private Optional<ZipEntry> entry(String name) {
    return Optional.ofNullable(zip.getEntry(name))
        .or(
            () ->
                zip.stream()
                    .filter(entry -> entry.getName().replace('\\', '/').equalsIgnoreCase(name))
                    .findFirst());
  }

  private void load(Cancellation cancellation) throws IOException {
    String main =
        relations("").values().stream()
            .filter(relation -> relation.type().endsWith("/officeDocument"))
            .map(Relation::target)
            .findFirst()
            .orElse("xl/workbook.xml");
    if (entry(main).isEmpty() || !main.endsWith(".xml")) {
      throw new RunFailure(
          file.label()
              + " is a zip archive, but not an xlsx workbook. Unpack it, or save it as xlsx or"
              + " CSV.");
    }
    Map<String, Relation> relations = relations(main);
    readSheets(main, relations);
    for (Relation relation : relations.values()) {
      if (relation.type().endsWith("/styles") && entry(relation.target()).isPresent()) {
        readStyles(relation.target());
      } else if (relation.type().endsWith("/sharedStrings")
          && entry(relation.target()).isPresent()) {
        try (Part part = part(relation.target())) {
          strings.read(part, file, cancellation);
        }
      }
    }
  }

  private Map<String, Relation> relations(String owner) throws IOException {
    String folder = owner.substring(0, owner.lastIndexOf('/') + 1);
    String listing = folder + "_rels/" + owner.substring(folder.length()) + ".rels";
    Map<String, Relation> relations = new LinkedHashMap<>();
    if (entry(listing).isPresent()) {
      try (Part part = part(listing)) {
        while (part.nextElement() != null) {
          String target = part.attribute("Target");
          relations.put(
              part.attribute("Id"),
              new Relation(
                  part.attribute("Type"),
                  target.startsWith("/") ? target.substring(1) : folder + target));
        }
      }
    }
    return relations;
  }

  private void readSheets(String main, Map<String, Relation> relations) throws IOException {
    try (Part part = part(main)) {
      for (String name = part.nextElement(); name != null; name = part.nextElement()) {
        if (name.equals("workbookPr") && part.attribute("date1904").matches("1|true")) {
          epoch = NumberStyle.Epoch.YEAR_1904;
        } else if (name.equals("sheet")) {
          Relation relation = relations.get(part.attribute("id"));
          if (relation == null) {
            throw Part.damaged(file, null);
          }
          if (relation.type().endsWith("/worksheet")) {
            boolean hidden = part.attribute("state").matches("hidden|veryHidden");
            sheets.add(new Sheet(part.attribute("name"), hidden, relation.target()));
          }
        }
      }
    }
    if (sheets.isEmpty()) {
      throw Part.damaged(file, null);
    }
  }

  private void readStyles(String name) throws IOException {
    Map<String, NumberStyle> defined = new HashMap<>();
    try (Part part = part(name)) {
      for (String list = part.nextElement(); list != null; list = part.nextElement()) {
        if (!list.equals("numFmts") && !list.equals("cellXfs")) {
          continue;
        }
        for (String item = part.nextElementIn(list);
            item != null;
            item = part.nextElementIn(list)) {
          String id = part.attribute("numFmtId");
          if (item.equals("numFmt")) {
            defined.put(id, NumberStyle.parse(part.attribute("formatCode")));
          } else if (item.equals("xf")) {
            int builtIn = id.matches("\\d{1,3}") ? Integer.parseInt(id) : 0;
            styles.add(defined.getOrDefault(id, NumberStyle.builtIn(builtIn)));
          }
        }
      }
    }
  }
}
