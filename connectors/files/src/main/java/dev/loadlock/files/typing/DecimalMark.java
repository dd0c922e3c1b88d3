package dev.loadlock.files.typing;

/** What stands between a number's whole part and its fraction. The other mark groups thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  final char symbol;
  final char grouping;

  DecimalMark(char symbol, char grouping) {
    this.symbol = symbol;
    this.grouping = grouping;
  }
}
