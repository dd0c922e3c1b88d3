package dev.loadlock.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one {@link Fuzz} trial, and the damage that it does to a valid input. */
public final class Mutator {
  private static final List<byte[]> EXTREMES =
      List.of(
          new byte[] {0},
          new byte[] {-1},
          new byte[] {0x7f, -1, -1, -1},
          new byte[] {-128, 0, 0, 0},
          new byte[] {-1, -1, -1, -1, -1, -1, -1, -1, -1, 1});

  private final SplittableRandom random;
  private byte[] last = {};

  Mutator(long seed) {
    random = new SplittableRandom(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Up to {@code most} edits, perhaps none. Some insert one of the format's {@code tokens}. */
  public byte[] damage(byte[] valid, int most, List<String> tokens) {
    last = valid;
    for (int edits = below(most + 1); edits > 0; edits--) {
      last = edit(last, tokens);
    }
    return last;
  }

  public String damage(String valid, int most, List<String> tokens) {
    return new String(damage(valid.getBytes(UTF_8), most, tokens), UTF_8);
  }

  byte[] last() {
    return last;
  }

  private byte[] edit(byte[] bytes, List<String> tokens) {
    int from = below(bytes.length + 1);
    int next = Math.min(bytes.length, from + 1);
    int to = Math.min(bytes.length, from + 1 + below(12));
    byte[] extreme = pick(EXTREMES);
    return switch (below(tokens.isEmpty() ? 7 : 14)) {
      case 0 -> Arrays.copyOf(bytes, from);
      case 1 -> splice(bytes, from, oneIn(2) ? next : to, new byte[0]);
      case 2 -> splice(bytes, from, from, Arrays.copyOfRange(bytes, from, to));
      case 3 -> splice(bytes, from, Math.min(bytes.length, from + extreme.length), extreme);
      case 4 -> splice(bytes, from, next, new byte[] {(byte) below(256)});
      case 5, 6 ->
          from == next
              ? bytes
              : splice(bytes, from, next, new byte[] {(byte) (bytes[from] ^ (1 << below(8)))});
      default -> splice(bytes, from, oneIn(3) ? next : from, pick(tokens).getBytes(UTF_8));
    };
  }

  private static byte[] splice(byte[] bytes, int from, int to, byte[] instead) {
    return ByteBuffer.allocate(bytes.length - (to - from) + instead.length)
        .put(bytes, 0, from)
        .put(instead)
        .put(bytes, to, bytes.length - to)
        .array();
  }
}
