package dev.loadlock.spark.source.files.executor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadlock.files.listing.ListedFile;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Reads the schema and the row count from a Parquet file's end. Spark's own view of a schema would
 * not do: it hides INT96, JSON and nanoseconds. The numbers are those of {@code parquet.thrift}.
 */
final class ParquetFooter {
  private static final String MAGIC = "PAR1";
  private static final int TRAILER_BYTES = 8;
  private static final int SCHEMA = 2;
  private static final int ROWS = 3;
  private static final int ROW_GROUPS = 4;
  private static final int PROPERTIES = 5;
  private static final int REPEATED = 2;
  private static final List<String> PHYSICAL =
      List.of("BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BYTES", "FIXED");
  private static final List<String> UNITS = List.of("", "MILLIS", "MICROS", "NANOS");
  private static final List<String> CONVERTED =
      List.of(
          "STRING",
          "MAP",
          "MAP",
          "LIST",
          "ENUM",
          "DECIMAL",
          "DATE",
          "TIME",
          "TIME",
          "TIMESTAMP MILLIS",
          "TIMESTAMP MICROS",
          "UINT8",
          "UINT16",
          "UINT32",
          "UINT64",
          "INT8",
          "INT16",
          "INT32",
          "INT64",
          "JSON",
          "BSON",
          "INTERVAL");
  private static final List<String> LOGICAL =
      List.of(
          "",
          "STRING",
          "MAP",
          "LIST",
          "ENUM",
          "DECIMAL",
          "DATE",
          "TIME",
          "TIMESTAMP",
          "INTERVAL",
          "INT",
          "NULL",
          "JSON",
          "BSON",
          "UUID",
          "FLOAT16",
          "VARIANT",
          "GEOMETRY",
          "GEOGRAPHY");

  private ParquetFooter() {}

  static Answer.Footer read(ListedFile file) {
    try {
      Thrift footer = footer(file);
      List<Thrift> schema = footer.structs(SCHEMA);
      if (schema.size() < 2 || !isOneTree(schema) || footer.number(ROWS, -1) < 0) {
        throw new EOFException();
      }
      List<String> keys =
          footer.structs(PROPERTIES).stream().map(property -> property.text(1)).toList();
      if (keys.contains("geo")) {
        throw new OutOfReach(file.label() + " holds geometries");
      }
      return new Answer.Footer(
          footer.number(ROWS, 0),
          schema.stream().skip(1).map(ParquetFooter::element).toList(),
          keys.contains("org.apache.spark.version"));
    } catch (EOFException e) {
      throw file.brokenParquet("");
    } catch (IOException e) {
      throw ListedFile.unreadable(file.label(), e);
    }
  }

  /** Otherwise a column would be lost inside another. */
  private static boolean isOneTree(List<Thrift> schema) {
    long owed = 1;
    for (Thrift element : schema) {
      long children = element.number(5, 0);
      if (owed == 0 || children < 0 || children > schema.size()) {
        return false;
      }
      owed += children - 1;
    }
    return owed == 0;
  }

  private static Thrift footer(ListedFile file) throws IOException {
    byte[] trailer = new byte[TRAILER_BYTES];
    try (DataInputStream end =
        new DataInputStream(file.open(Math.max(0, file.size() - TRAILER_BYTES)))) {
      end.readFully(trailer);
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long start = file.size() - TRAILER_BYTES - length;
    if (!new String(trailer, ISO_8859_1).endsWith(MAGIC) || length <= 0 || start < MAGIC.length()) {
      throw new EOFException();
    }
    try (DataInputStream input = new DataInputStream(new BufferedInputStream(file.open(start)))) {
      return Thrift.read(input, ROW_GROUPS);
    }
  }

  private static ParquetElement element(Thrift element) {
    String physical = element.has(1) ? word(PHYSICAL, element.number(1, -1)) : "GROUP";
    Thrift decimal = element.struct(10).struct(5);
    String meaning = meaning(element);
    boolean isDecimal = meaning.equals("DECIMAL");
    return new ParquetElement(
        element.text(4),
        (physical + " " + meaning).strip(),
        element.number(3, 0) == REPEATED,
        (int) element.number(5, 0),
        isDecimal ? (int) decimal.number(2, element.number(8, 0)) : 0,
        isDecimal ? (int) decimal.number(1, element.number(7, 0)) : 0);
  }

  private static String meaning(Thrift element) {
    Thrift logical = element.struct(10);
    if (logical.choice() == 0) {
      return element.has(6) ? word(CONVERTED, element.number(6, -1)) : "";
    }
    Thrift details = logical.struct(logical.choice());
    String word = word(LOGICAL, logical.choice());
    return switch (word) {
      case "TIMESTAMP" ->
          word + " " + word(UNITS, details.struct(2).choice()) + (details.flag(1) ? " UTC" : "");
      case "INT" -> (details.flag(2) ? "INT" : "UINT") + details.number(1, 0);
      default -> word;
    };
  }

  private static String word(List<String> words, long index) {
    return index >= 0 && index < words.size() ? words.get((int) index) : "UNKNOWN";
  }
}
