package dev.loadlock.app.warmup;

import dev.loadlock.app.Main;
import dev.loadlock.app.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads the classes that commands use, so that the build can archive them. No database server is at
 * hand, so the classes of the jars that it is given are loaded too, and their lambdas listed.
 */
final class WarmUp {
  private static final String SUFFIX = ".class";

  private WarmUp() {}

  /** Takes a folder to work in, a file for the lambdas, and the jars. */
  public static void main(String[] arguments) throws IOException {
    List<String> lambdas = new ArrayList<>();
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      try (JarFile jar = new JarFile(name)) {
        for (JarEntry entry : Collections.list(jar.entries())) {
          if (entry.getName().endsWith(SUFFIX) && load(entry.getName())) {
            try (InputStream classFile = jar.getInputStream(entry)) {
              lambdas.addAll(LambdaList.of(classFile));
            }
          }
        }
      }
    }
    Files.write(Path.of(arguments[1]), lambdas);
    Path folder = Path.of(arguments[0]);
    TrialLoads.runIn(folder.resolve("trial"), Terminal.ofProcess(Map.of(), new Properties()));
    Main.main(new String[] {"demo", folder.resolve("demo").toString()});
  }

  private static boolean load(String entry) {
    try {
      Class.forName(
          entry.substring(0, entry.length() - SUFFIX.length()).replace('/', '.'),
          false,
          WarmUp.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      // It needs an optional library, so no command loads it either.
      return false;
    }
  }
}
