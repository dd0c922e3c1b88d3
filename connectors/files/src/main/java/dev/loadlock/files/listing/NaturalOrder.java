package dev.loadlock.files.listing;

import java.math.BigInteger;

/** Orders names as people do: {@code part-2} before {@code part-10}. */
final class NaturalOrder {
  private NaturalOrder() {}

  static int compare(String left, String right) {
    int i = 0;
    int j = 0;
    while (i < left.length() && j < right.length()) {
      int leftEnd = digitsEnd(left, i);
      int rightEnd = digitsEnd(right, j);
      boolean numbers = leftEnd > i && rightEnd > j;
      int order =
          numbers
              ? new BigInteger(left.substring(i, leftEnd))
                  .compareTo(new BigInteger(right.substring(j, rightEnd)))
              : Character.toLowerCase(left.charAt(i)) - Character.toLowerCase(right.charAt(j));
      if (order != 0) {
        return order;
      }
      i = numbers ? leftEnd : i + 1;
      j = numbers ? rightEnd : j + 1;
    }
    int rest = (left.length() - i) - (right.length() - j);
    return rest != 0 ? rest : left.compareTo(right);
  }

  private static int digitsEnd(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}
