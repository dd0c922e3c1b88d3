package dev.loadlock.files.workbook;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.ListedFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.poi.ss.usermodel.Sheet;

/** An OpenDocument spreadsheet. All its sheets are in one part, which is read as a stream. */
final class OdsWorkbook implements Workbook {
  private final ListedFile file;
  private final ZipFile zip;
  private final List<Sheet> sheets = new ArrayList<>();

  private OdsWorkbook(ListedFile file, ZipFile zip) {
    this.file = file;
    this.zip = zip;
  }

  static Workbook open(ListedFile file, Cancellation cancellation) throws IOException {
    OdsWorkbook workbook = new OdsWorkbook(file, XmlPart.openZip(file));
    try {
      workbook.readSheets(cancellation);
      return workbook;
    } catch (IOException | RuntimeException e) {
      workbook.close();
      throw e;
    }
  }

  @Override
  public List<Sheet> sheets() {
    return sheets;
  }

  @Override
  public SheetRows rows(Sheet sheet, long skipRows, Closeable owner) throws IOException {
    XmlPart content = part("content.xml");
    int before = Integer.parseInt(sheet.part());
    for (String name = content.nextElement(); name != null; name = content.nextElement()) {
      if (name.equals("table")) {
        if (before-- == 0) {
          break;
        }
        content.skip();
      }
    }
    return new OdsRows(file, sheet, skipRows, content, owner);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private XmlPart part(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw Workbook.damaged(file, null);
    }
    return new XmlPart(file, zip, entry);
  }

  private void readSheets(Cancellation cancellation) throws IOException {
    refusePassword();
    Set<String> hidingStyles = new HashSet<>();
    String style = "";
    try (XmlPart content = part("content.xml")) {
      for (String name = content.nextElement(); name != null; name = content.nextElement()) {
        if (name.equals("style")) {
          style = content.attribute("name");
        } else if (name.equals("table-properties")
            && content.attribute("display").equals("false")) {
          hidingStyles.add(style);
        } else if (name.equals("table")) {
          cancellation.check();
          sheets.add(
              new Sheet(
                  content.attribute("name"),
                  hidingStyles.contains(content.attribute("style-name")),
                  String.valueOf(sheets.size())));
          content.skip();
        }
      }
    }
    if (sheets.isEmpty()) {
      throw Workbook.damaged(file, null);
    }
  }

  private void refusePassword() throws IOException {
    if (zip.getEntry("META-INF/manifest.xml") == null) {
      return;
    }
    try (XmlPart manifest = part("META-INF/manifest.xml")) {
      for (String name = manifest.nextElement(); name != null; name = manifest.nextElement()) {
        if (name.equals("encryption-data")) {
          throw new RunFailure(
              file.label() + " is a workbook with a password. Save it without one.");
        }
      }
    }
  }
}
