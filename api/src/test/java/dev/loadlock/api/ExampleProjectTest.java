package dev.loadlock.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ExampleProjectTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Path EXAMPLE = ROOT.resolve("examples/java");

  @TempDir Path folder;

  /** JUnit would warn of each one. */
  @AfterEach
  void removeLinks() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path link : files.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }

  @Test
  void theManualsFirstExampleIsTheProjectsCodeAndFitsInFifteenLines() throws IOException {
    String shown = Files.readString(ROOT.resolve("docs/java-api.md")).split("```(java\n)?", -1)[1];
    assertThat(shown).startsWith("public class");
    assertThat(shown.lines()).hasSizeLessThanOrEqualTo(15);
    assertThat(EXAMPLE.resolve("src/main/java/dev/loadlock/example/FirstLoad.java"))
        .content()
        .endsWith(shown);
  }

  @Test
  void theProjectBuildsAndRunsAgainstTheInstalledArtifacts() throws Exception {
    Path repository = repositoryWithoutLoadlock();
    maven(
        compiledCheckout(), repository, "-Dmaven.main.skip -Dmaven.test.skip -pl api -am install");

    Path project = folder.resolve("example");
    copy(EXAMPLE.resolve("pom.xml"), project.resolve("pom.xml"));
    copy(EXAMPLE.resolve("src"), project.resolve("src"));
    assertThat(maven(project, repository, "compile exec:java"))
        .contains("Published 2 rows to raw.users.")
        .doesNotContain("SLF4J");
    assertThat(Warehouse.in(project).column("select name from raw.users order by id"))
        .containsExactly("Ada", "Grace");
  }

  /** Links to all of the user's repository but Loadlock's group, so little is downloaded. */
  private Path repositoryWithoutLoadlock() throws IOException {
    Path users = Path.of(System.getProperty("maven.repo.local"));
    Path own = folder.resolve("repository");
    linkAllBut("dev", users, own);
    linkAllBut("loadlock", users.resolve("dev"), own.resolve("dev"));
    return own;
  }

  private static void linkAllBut(String name, Path from, Path into) throws IOException {
    Files.createDirectories(into);
    try (Stream<Path> entries = Files.isDirectory(from) ? Files.list(from) : Stream.of()) {
      for (Path entry : entries.filter(found -> !found.endsWith(name)).toList()) {
        Files.createSymbolicLink(into.resolve(entry.getFileName()), entry);
      }
    }
  }

  /** A copy of the modules as this build has compiled them, since their own jars are in use. */
  private Path compiledCheckout() throws IOException {
    Path checkout = folder.resolve("checkout");
    copy(ROOT.resolve("pom.xml"), checkout.resolve("pom.xml"));
    List<String> modules =
        Pattern.compile("<module>(.*)</module>")
            .matcher(Files.readString(ROOT.resolve("pom.xml")))
            .results()
            .map(module -> module.group(1))
            .toList();
    for (String module : modules) {
      for (String part : List.of(module + "/pom.xml", module + "/target/classes")) {
        if (Files.exists(ROOT.resolve(part))) {
          copy(ROOT.resolve(part), checkout.resolve(part));
        }
      }
    }
    return checkout;
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  private String maven(Path project, Path repository, String arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--quiet",
                "-Dmaven.repo.local=" + repository));
    command.addAll(List.of(arguments.split(" ", -1)));
    Path log = folder.resolve("maven.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(project.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, quick) -> own + " " + quick);
    int status = builder.start().waitFor();
    assertThat(status).as(Files.readString(log)).isZero();
    return Files.readString(log);
  }
}
