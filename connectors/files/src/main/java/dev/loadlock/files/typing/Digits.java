package dev.loadlock.files.typing;

import java.io.Serializable;

/** The most digits seen before and after the decimal mark. */
final class Digits implements Serializable {
  int integer;
  int scale;

  void include(int integerDigits, int fractionDigits) {
    integer = Math.max(integer, integerDigits);
    scale = Math.max(scale, fractionDigits);
  }

  void include(Digits other) {
    include(other.integer, other.scale);
  }
}
