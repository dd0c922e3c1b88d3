package dev.loadlock.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.testkit.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbTargetTest {
  @TempDir Path folder;

  private Rig rig(String file) {
    return new Rig(new DuckDbFixture(folder.resolve(file)), folder);
  }

  @Test
  void theFileHasTheStorageVersionOfDuckDb1() throws IOException {
    assertThat(rig("w.duckdb").load("id/1").error()).isEmpty();
    ByteBuffer header =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("w.duckdb")))
            .order(ByteOrder.LITTLE_ENDIAN);
    // After a checksum and "DUCK". Version 64 is what 0.9 to 1.1 write, and every 1.x reads.
    assertThat(header.getLong(12)).isEqualTo(64);
  }

  @Test
  void aFileMayShareItsNameWithTheSchema() {
    Rig rig = rig("raw.duckdb");
    assertThat(rig.load("id/1").error()).isEmpty();
    assertThat(rig.load("id/2").error()).isEmpty();
    assertThat(rig.query("select id from raw.raw.t")).containsExactly("2");
  }

  @Test
  void commentsSurviveAReplace() {
    Rig rig = rig("w.duckdb");
    rig.load("id/1");
    rig.execute("comment on column raw.t.id is 'the key'");
    assertThat(rig.load("id/2").error()).isEmpty();
    assertThat(rig.query("select comment from duckdb_columns() where table_name = 't'"))
        .containsExactly("the key");
  }

  @Test
  void anIndexedColumnThatMustWidenIsRefusedWithTheFix() {
    Rig rig = rig("w.duckdb");
    rig.load("id/1");
    rig.execute("create index by_id on raw.t (id)");
    assertThat(rig.load("id/1.5").error().orElseThrow())
        .contains("id of raw.t must become decimal", "index");
    assertThat(rig.query("select index_name from duckdb_indexes()")).containsExactly("by_id");
  }

  @Test
  void aViewIsNotTakenForTheTable() {
    Rig rig = rig("w.duckdb");
    rig.execute("create schema raw; create view raw.t as select 1 as id");
    assertThat(rig.load("id/2").error().orElseThrow()).contains("raw.t is a view");
  }

  @Test
  void planningAndQueryingCreateNoFile() {
    Rig rig = rig("w.duckdb");
    rig.source().put("t", "id/1");
    assertThat(rig.plan().tableExists()).isFalse();
    assertThatThrownBy(() -> rig.query("select * from raw.t"))
        .hasMessageContaining("does not exist yet");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAsItIs() throws IOException {
    Files.writeString(folder.resolve("w.duckdb"), "someone's notes");
    assertThat(rig("w.duckdb").load("id/1").error().orElseThrow()).contains("Cannot open w.duckdb");
    assertThat(folder.resolve("w.duckdb")).hasContent("someone's notes");
  }

  @Test
  void aQueryKeepsItsOrderAndItsDigits() {
    Rig rig = rig("w.duckdb");
    rig.load("id/1");
    assertThat(rig.query("select range, 70000000000000001.25 from range(300000) order by 1 desc;"))
        .startsWith("299999,70000000000000001.25")
        .isSortedAccordingTo(
            Comparator.comparing(
                (String row) -> -Long.parseLong(row.substring(0, row.indexOf(',')))));
  }

  // Undo and approve compare such sums with stored ones, so an engine that hashes otherwise needs a
  // new ledger format.
  @Test
  void theEnginesHashIsTheOneThatLedgersHold(@TempDir Path other) {
    Rig rig = new Rig(new DuckDbFixture(other.resolve("w.duckdb")), other);
    rig.load(
        "id,amount,day,at,v/1,2.50,2026-03-05,2026-03-05 10:00:00,some longer piece of text/2,,,,");
    assertThat(rig.query("select fingerprint from _loadlock.kept"))
        .containsExactly("2 5503666726747430178 0");
  }
}
