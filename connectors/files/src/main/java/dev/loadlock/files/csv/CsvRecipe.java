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

/** Leaves out the layout, which holds a sample of the rows and is found again from the head. */
record CsvRecipe(CsvSettings settings, Charset charset, Dialect dialect) implements Recipe {
  @Override
  public RowCursor open(Content content, Span span, Workspace workspace) throws IOException {
    Text text = Text.in(content, charset, "csv");
    Layout layout = new Sniffer(text, settings).layout(dialect);
    return Body.of(new CsvRows(text.open(span), text.file().label(), dialect), layout, span);
  }
}
