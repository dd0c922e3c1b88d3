package dev.loadlock.files.xlsx;

import dev.loadlock.files.grid.GridSettings;
import java.io.Serializable;
import java.util.Optional;

/**
 * The {@code xlsx} block.
 *
 * @param sheet its name; empty takes the first that holds a table
 */
public record XlsxSettings(Optional<String> sheet, GridSettings grid) implements Serializable {}
