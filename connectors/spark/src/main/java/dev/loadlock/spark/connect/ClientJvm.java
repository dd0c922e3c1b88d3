package dev.loadlock.spark.connect;

import dev.loadlock.core.run.RunFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.sparkproject.io.netty.util.internal.PlatformDependent;
import org.sparkproject.io.netty.util.internal.logging.InternalLoggerFactory;
import org.sparkproject.io.netty.util.internal.logging.JdkLoggerFactory;

/** What Spark's client needs of the JVM that it runs in. */
public final class ClientJvm {
  // The client's own copies of gRPC and Netty. A logger that nobody holds forgets its level.
  private static final Logger TRANSPORT = Logger.getLogger("org.sparkproject");

  static {
    // Their failures arrive as exceptions too. Netty would otherwise start Log4j, which is slow.
    TRANSPORT.setLevel(Level.OFF);
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
  }

  private ClientJvm() {}

  /** Keeps the client quiet, and fails if the JVM lacks an option. Call it before any other use. */
  public static void prepare() {
    List<String> missing = new ArrayList<>();
    for (String name : List.of("java.nio", "sun.util.calendar")) {
      if (!Object.class.getModule().isOpen(name, ClientJvm.class.getModule())) {
        missing.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
      }
    }
    if (Runtime.version().feature() >= 24 && !PlatformDependent.hasUnsafe()) {
      missing.add("--sun-misc-unsafe-memory-access=allow");
    }
    if (!missing.isEmpty()) {
      throw RunFailure.refused(
          "Spark's client cannot run in this JVM. Start Java with "
              + String.join(" ", missing)
              + ".");
    }
  }
}
