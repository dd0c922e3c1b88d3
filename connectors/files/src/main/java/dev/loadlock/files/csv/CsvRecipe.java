package dev.loadlock.files.csv;

import dev.loadlock.files.content.Content;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.content.Text;
import dev.loadlock.files.grid.Body;
import dev.loadlock.files.grid.Layout;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.Recipe;
import dev.loadlock.files.scan.RowCursor;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * Leaves out the layout, which holds a sample of the rows and is found again from the head.
 *
 * @param end the line on which the footer starts
 */
record CsvRecipe(CsvSettings settings, Charset charset, Dialect dialect, long end)
    implements Recipe {
  @Override
  public RowCursor open(Content content, Span span, Workspace workspace) throws IOException {
    Text text = new Text(content, Optional.of(charset), "csv");
    Layout layout = new Sniffer(text, settings).layout(dialect);
    return Body.rereading(
        new CsvRows(text.open(span), text.file().label(), dialect), layout, span, end);
  }
}
