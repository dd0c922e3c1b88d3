package dev.loadlock.files.grid;

import dev.loadlock.files.scan.NullMarkers;
import dev.loadlock.files.typing.Conventions;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The settings that CSV files and sheets share.
 *
 * @param header empty leaves it to the default: true, unless there are {@code columnNames}
 * @param skipRows empty has title rows detected
 * @param columnNames none takes them from the header
 */
public record GridSettings(
    Conventions conventions,
    Optional<Boolean> header,
    Optional<Long> skipRows,
    int skipFooter,
    List<String> columnNames,
    NullMarkers nullMarkers)
    implements Serializable {
  /** A setting's full name, such as {@code csv.header}. */
  String name(String setting) {
    return conventions.block() + "." + setting;
  }
}
