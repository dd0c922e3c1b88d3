package dev.loadlock.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.loadlock.files.listing.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest extends InProject {
  @Test
  void aFieldMayBeAsLongAsTheLimitAndNoLonger() {
    String longest = "x".repeat(Limits.FIELD_BYTES);
    assertThat(project.csv("id,v\n1," + longest + "\n").column("v").get(0).length())
        .isEqualTo(Limits.FIELD_BYTES);
    refused(() -> project.csv("id,v\n1,x" + longest + "\n"), "line 2", "32 MB");
    refused(() -> project.load("t.json", "[{\"v\": \"x" + longest + "\"}]"), "32 MB");
    Workbooks workbook =
        new Workbooks().sheet("Data", Workbooks.row(1, Workbooks.text("A1", "x" + longest)));
    refused(() -> project.load("t.xlsx", workbook.bytes()), "32 MB");
  }

  @Test
  void aQuoteThatSwallowsTheFileIsRefusedAtTheRowLimit() {
    refused(() -> project.csv("id,v\n1,\"" + "x".repeat(Limits.ROW_BYTES + 9)), "line 2", "64 MB");
  }

  @Test
  void tooManyColumnsAreRefused() {
    refused(() -> project.csv("a,".repeat(Limits.COLUMNS) + "a\n"), "line 1", "16,384 columns");
    String records =
        IntStream.rangeClosed(0, Limits.COLUMNS)
            .mapToObj(i -> "\"k" + i + "\": 1")
            .collect(joining(",", "{", "}"));
    refused(() -> project.load("t.jsonl", records), "16,384 columns");
    Workbooks workbook =
        new Workbooks().sheet("Data", Workbooks.row(1, Workbooks.text("XFE1", "x")));
    refused(() -> project.load("t.xlsx", workbook.bytes()), "16,384 columns");
  }

  @Test
  void jsonMayNestUpToTheLimit() {
    IntFunction<String> nested =
        depth -> "{\"v\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
    assertThat(project.load("t.jsonl", nested.apply(Limits.JSON_DEPTH)).rows()).hasSize(1);
    refused(() -> project.load("t.jsonl", nested.apply(Limits.JSON_DEPTH + 1)), "200 levels");
  }

  @Test
  void anArchiveThatUnpacksWithoutBoundIsRefused() {
    byte[] frame = Zstd.compress(("x".repeat(1023) + "\n").repeat(1024).getBytes(UTF_8));
    ByteBuffer frames = ByteBuffer.allocate(frame.length * 2000);
    while (frames.hasRemaining()) {
      frames.put(frame);
    }
    project.with("csv.header = false");
    refused(() -> project.load("t.csv.zst", frames.array()), "250 times its size");
  }

  @Test
  void aWorkbookIsHeldToTheSizeThatItStates() throws IOException {
    byte[] workbook =
        new Workbooks().sheet("Data", Workbooks.row(1, Workbooks.text("A1", "id"))).bytes();
    ByteBuffer fields = ByteBuffer.wrap(workbook).order(ByteOrder.LITTLE_ENDIAN);
    int size = Workbooks.firstDirectoryEntry(workbook) + 24;
    fields.putInt(size, 1 << 30);
    refused(() -> project.load("t.xlsx", workbook), "250 times its size");
    fields.putInt(size, 10);
    refused(() -> project.load("t.xlsx", workbook), "damaged");
  }

  @Test
  void aWorkbookWithTooMuchTextIsRefused() {
    String item = "<si><t>" + "x".repeat(1 << 20) + "</t></si>";
    Workbooks workbook = new Workbooks().sheet("Data").strings(item.repeat(129));
    refused(() -> project.load("t.xlsx", workbook.bytes()), "128 MB of distinct text");
  }
}
