package dev.loadlock.files.workbook;

import dev.loadlock.files.grid.GridSettings;
import java.io.Serializable;
import java.util.Optional;

/**
 * The {@code xlsx} block, which is for every kind of workbook.
 *
 * @param sheet its name; empty takes the one that holds a table
 * @param allowsUncalculated whether a formula that was never calculated gives what is stored for it
 */
public record WorkbookSettings(
    Optional<String> sheet, boolean allowsUncalculated, GridSettings grid)
    implements Serializable {}
