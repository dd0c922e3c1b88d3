package dev.loadlock.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Short digests, by which a stored state recognises a setting without holding it. */
public final class Digests {
  private Digests() {}

  public static String of(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 13);
  }
}
