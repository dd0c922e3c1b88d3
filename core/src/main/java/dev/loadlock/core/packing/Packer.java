package dev.loadlock.core.packing;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts values into one text, each after its length, so that none needs escaping. */
public final class Packer {
  static final char NULL = '-';

  private final StringBuilder packed = new StringBuilder();

  public void text(@Nullable String value) {
    packed.append(value == null ? String.valueOf(NULL) : value.length() + ":" + value);
  }

  /** A number, a flag, a constant or a time, as its {@code toString} spells it. */
  public void value(Object value) {
    text(value.toString());
  }

  public <T extends @Nullable Object> void list(Collection<T> items, Consumer<T> pack) {
    value(items.size());
    items.forEach(pack);
  }

  public <T> void optional(Optional<T> item, Consumer<T> pack) {
    list(item.stream().toList(), pack);
  }

  @Override
  public String toString() {
    return packed.toString();
  }
}
