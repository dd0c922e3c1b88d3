package dev.loadlock.core.text;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} wrote, in the same order. */
public final class Unpacker {
  private final String packed;
  private int position;

  public Unpacker(String packed) {
    this.packed = packed;
  }

  public @Nullable String textOrNull() {
    if (packed.charAt(position) == Packer.NULL) {
      position++;
      return null;
    }
    int start = packed.indexOf(':', position) + 1;
    position = start + Integer.parseInt(packed, position, start - 1, 10);
    return packed.substring(start, position);
  }

  public String text() {
    return requireNonNull(textOrNull());
  }

  public int integer() {
    return Integer.parseInt(text());
  }

  public boolean flag() {
    return Boolean.parseBoolean(text());
  }

  public <T> List<T> list(Supplier<T> unpack) {
    int size = integer();
    List<T> items = new ArrayList<>();
    while (items.size() < size) {
      items.add(unpack.get());
    }
    return items;
  }

  public <T> Optional<T> optional(Supplier<T> unpack) {
    return list(unpack).stream().findFirst();
  }
}
