package dev.loadlock.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** A load of ten times a case's rows, against that case's own. Both have a {@code memory_limit}. */
record TenTimesTheRows(Path folder, BiFunction<Path, Scale, Case> create) implements Case {
  private static final long MEGABYTES = 800;

  @Override
  public void prepare() throws Exception {
    times(1).prepare();
    times(10).prepare();
  }

  @Override
  public Timing baseline() throws Exception {
    return withinLimit(times(1).loadlock());
  }

  @Override
  public Timing loadlock() throws Exception {
    return withinLimit(times(10).loadlock());
  }

  @Override
  public void verify() throws Exception {
    times(10).verify();
  }

  private static Timing withinLimit(Timing load) {
    if (load.megabytes() > MEGABYTES) {
      throw new IllegalStateException(
          "The load took " + load.megabytes() + " MB, and its memory_limit is " + MEGABYTES);
    }
    return load;
  }

  private Case times(int times) throws IOException {
    return create.apply(
        Files.createDirectories(folder.resolve("times" + times)), Scale.limited(times, MEGABYTES));
  }
}
