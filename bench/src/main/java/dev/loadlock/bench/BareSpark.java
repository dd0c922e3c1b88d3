package dev.loadlock.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The baseline: a JVM that connects to Spark, runs statements and prints their rows. It calls the
 * client by reflection, so that the other cases build without Spark.
 */
public final class BareSpark {
  private BareSpark() {}

  /** The arguments are the server's address, then the statements. */
  public static void main(String[] arguments) throws Exception {
    Class.forName("dev.loadlock.spark.connect.ClientJvm").getMethod("prepare").invoke(null);
    Object builder =
        Class.forName("org.apache.spark.sql.connect.SparkSession")
            .getMethod("builder")
            .invoke(null);
    try (AutoCloseable spark =
        (AutoCloseable) call(call(builder, "remote", arguments[0]), "create")) {
      for (String sql : List.of(arguments).subList(1, arguments.length)) {
        for (Object row : (List<?>) call(call(spark, "sql", sql), "collectAsList")) {
          System.out.println(call(row, "mkString"));
        }
      }
    }
    System.exit(0);
  }

  /** It has the launcher's jars and class archive, so a load must have built those. */
  static Timing time(Path folder, String... arguments) throws IOException, InterruptedException {
    Path build = Path.of(".build/current").toRealPath();
    return Timing.ofMain(
        folder,
        List.of(
            "-XX:SharedArchiveFile=" + build.resolve("spark/classes.jsa"),
            "-cp",
            build + "/lib/*:" + build + "/spark/lib/*:" + System.getProperty("java.class.path")),
        BareSpark.class,
        arguments);
  }

  /** Returns the rows of the answers. */
  static String run(Path folder, String... arguments) throws IOException, InterruptedException {
    time(folder, arguments);
    return Files.readString(folder.resolve(Timing.LOG)).strip();
  }

  private static Object call(Object on, String method) throws ReflectiveOperationException {
    return on.getClass().getMethod(method).invoke(on);
  }

  private static Object call(Object on, String method, String argument)
      throws ReflectiveOperationException {
    return on.getClass().getMethod(method, String.class).invoke(on, argument);
  }
}
