package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.testkit.S3Server;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTargetTest {
  private static final String LOCAL = "kind = 'filesystem'\nroot = 'lake'";

  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.ids(10);
  }

  private void project(String table, String connection, String target) {
    box.source(
        table, "[connections.out]", connection, "[targets.out]", "connection = 'out'", target);
  }

  @Test
  void aFolderOfCsvIsLoadedAndReviewed() {
    project("", LOCAL, "format = 'csv'");
    assertThat(readers()).contains("lake/raw/t/*.csv", "swapped in one step");
    loadAndReview();
    assertThat(box.folder.resolve("lake/raw/t")).isDirectoryContaining("glob:**.csv");
  }

  @Test
  void aFolderInABucketIsLoadedAndReviewed() {
    String bucket = S3Server.shared().createBucket();
    project("", S3Server.shared().connectionSettings(bucket), "prefix = 'lake/prod'");
    assertThat(readers())
        .contains("s3://" + bucket + "/lake/prod/_loadlock/raw/t/manifest.json", "old and new");
    loadAndReview();
  }

  @Test
  void oneConnectionServesASourceAndATarget() {
    String bucket = S3Server.shared().createBucket();
    project("", S3Server.shared().connectionSettings(bucket), "");
    box.write(
        "sources/a.toml", "sources.again = { kind = 'files', connection = 'out', path = 'raw/t' }");
    box.oneRun(0, "load", "t");
    box.oneRun(0, "load", "again");
    assertThat(box.count("raw.again")).isEqualTo(10);
  }

  private String readers() {
    return box.json(0, "plan").at("/loads/0/readers").asText();
  }

  private void loadAndReview() {
    box.oneRun(0, "load");
    box.ids(2);
    box.oneRun(3, "load");
    assertThat(box.count("raw.t")).isEqualTo(10);
    assertThat(box.json(0, "inspect", "2").get("removed").asInt()).isEqualTo(8);
    box.oneRun(0, "approve", "2", "--reason", "expected");
    assertThat(box.count("raw.t")).isEqualTo(2);
    box.oneRun(0, "purge", "t", "--where", "id = 7", "--reason", "request 9");
    box.oneRun(0, "undo", "3");
    assertThat(box.count("raw.t")).isEqualTo(9);
  }

  @Test
  void whatFilesCannotDoIsRefusedBeforeAnyRun() {
    project("write_strategy = 'merge'\nunique_key = ['id']", LOCAL, "");
    assertThat(box.refused("load")).singleElement().asString().contains("only replaces or appends");
    project("", "kind = 'filesystem'\nroot = 's3://bucket'", "");
    assertThat(box.refused("load")).singleElement().asString().contains("set kind = \"s3\"");
    project("", S3Server.shared().connectionSettings("any"), "prefix = 'a/../b'");
    assertThat(box.refused("load")).singleElement().asString().contains("inside the bucket");
    project("", S3Server.shared().connectionSettings("s3://any"), "");
    assertThat(box.refused("load")).singleElement().asString().contains("name alone");
  }
}
