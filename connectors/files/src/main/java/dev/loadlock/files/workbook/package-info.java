/** Spreadsheets: xlsx, xls and ods. */
@NullMarked
package dev.loadlock.files.workbook;

import org.jspecify.annotations.NullMarked;
