package dev.loadlock.spark.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadlock.spark.SparkServer;
import dev.loadlock.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A folder in which the real launcher runs. */
record Project(Path folder) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** A command that has been started with {@code --json}. */
  record Command(Process process, Path out, Path err) {
    int status() throws InterruptedException {
      if (!process.waitFor(10, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new AssertionError("The command did not end.");
      }
      return process.exitValue();
    }

    JsonNode document(int status) throws IOException, InterruptedException {
      assertThat(status()).as(Files.readString(out) + Files.readString(err)).isEqualTo(status);
      return JSON.readTree(out.toFile());
    }
  }

  void append(String settings) throws IOException {
    Files.writeString(
        folder.resolve("loadlock.toml"),
        "\n" + settings + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  /** Returns the folder of the target's tables. */
  Path addTarget(SparkServer server) throws IOException {
    Path lake = Files.createDirectory(folder.resolve("lake"));
    append("[targets.lake]\nconnection = 'lake'");
    append("[connections.lake]\n" + server.connectionSettings(lake));
    return lake;
  }

  Command start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Programs.checkout().resolve("loadlock").toString());
    command.addAll(List.of(arguments));
    command.add("--json");
    Path out = Files.createTempFile(folder, "out", "");
    Path err = Files.createTempFile(folder, "err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("LOADLOCK_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return new Command(builder.start(), out, err);
  }

  JsonNode run(String... arguments) throws IOException, InterruptedException {
    return start(arguments).document(0);
  }
}
