package dev.loadlock.files.typing;

import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a column's values have proved about how its feed writes them. The words are stored with the
 * table, so none may change.
 */
final class Proofs {
  static final String PADDED = "padded";

  private static final String SCALE = "scale_";
  private static final Map<String, Integer> TRAITS =
      Map.of(
          "decimal_point", Trait.NEEDS_POINT,
          "decimal_comma", Trait.NEEDS_COMMA,
          "day_first", Trait.NEEDS_DAY_FIRST,
          "month_first", Trait.NEEDS_MONTH_FIRST);

  private Proofs() {}

  static int traitsIn(Set<String> proofs) {
    return proofs.stream().mapToInt(word -> TRAITS.getOrDefault(word, 0)).sum();
  }

  static Set<String> of(int traits) {
    return TRAITS.entrySet().stream()
        .filter(proof -> (traits & proof.getValue()) != 0)
        .map(Map.Entry::getKey)
        .collect(toSet());
  }

  /** How many digits the fractions have, and whether one of them ends in a zero. */
  static Set<String> ofFractions(Digits digits) {
    Set<String> proofs = new HashSet<>();
    if (digits.longestFraction > 0) {
      proofs.add(ofScale(digits.shortestFraction));
      proofs.add(ofScale(digits.longestFraction));
    }
    if (digits.padded) {
      proofs.add(PADDED);
    }
    return proofs;
  }

  static String ofScale(int scale) {
    return SCALE + scale;
  }

  static long countScales(Set<String> proofs) {
    return proofs.stream().filter(word -> word.startsWith(SCALE)).count();
  }
}
