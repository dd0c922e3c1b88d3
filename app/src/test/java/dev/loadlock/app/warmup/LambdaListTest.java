package dev.loadlock.app.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.testkit.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LambdaListTest {
  static final class Sample {
    public static void main(String[] arguments) {
      int captured = arguments.length;
      Stream.of(List.of("a"))
          .flatMap(List::stream)
          .map(String::trim)
          .map(StringBuilder::new)
          .map(text -> text.length() + captured)
          .forEach(System.out::println);
    }
  }

  @Test
  void namesLambdasAsTheJvmDoes(@TempDir Path folder) throws IOException {
    Path list = folder.resolve("classes.list");
    Programs.run(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:DumpLoadedClassList=" + list,
            "-cp",
            System.getProperty("java.class.path"),
            Sample.class.getName()));
    String name = Sample.class.getName().replace('.', '/');

    try (InputStream classFile = Sample.class.getResourceAsStream("/" + name + ".class")) {
      assertThat(LambdaList.of(classFile))
          .hasSize(5)
          .containsExactlyInAnyOrderElementsOf(
              Files.readAllLines(list).stream()
                  .filter(line -> line.startsWith("@lambda-proxy " + name))
                  .toList());
    }
  }
}
