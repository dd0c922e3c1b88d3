package dev.loadlock.files.csv;

import dev.loadlock.files.grid.GridSettings;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * The {@code csv} block. What is empty is detected.
 *
 * @param quote one ASCII character, or none for files without quoting
 * @param widths of the columns of fixed-width text; none for delimited text
 */
public record CsvSettings(
    Optional<String> delimiter,
    Optional<String> quote,
    List<Integer> widths,
    Optional<Charset> encoding,
    GridSettings grid)
    implements Serializable {}
