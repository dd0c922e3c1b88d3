package dev.loadlock.spark.source.files.executor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tasks and their answers as bytes. */
public final class TaskCodec {
  // An answer comes from another machine, so it may name only plain data.
  private static final ObjectInputFilter PLAIN_DATA =
      ObjectInputFilter.Config.createFilter(
          "dev.loadlock.**;java.lang.*;java.util.*;java.time.*;sun.nio.cs.**;!*");

  private record Maybe(@Nullable Object value) implements Serializable {
    private Object readResolve() {
      return Optional.ofNullable(value);
    }
  }

  private record Encoding(String name) implements Serializable {
    private Object readResolve() {
      return Charset.forName(name);
    }
  }

  private TaskCodec() {}

  public static byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new Substituting(bytes)) {
      output.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static <T> T read(byte[] bytes, Class<T> type) {
    try (ObjectInputStream input = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      input.setObjectInputFilter(PLAIN_DATA);
      return type.cast(input.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Substituting extends ObjectOutputStream {
    Substituting(OutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) {
      if (value instanceof Optional<?> optional) {
        return new Maybe(optional.orElse(null));
      }
      return value instanceof Charset charset ? new Encoding(charset.name()) : value;
    }
  }
}
