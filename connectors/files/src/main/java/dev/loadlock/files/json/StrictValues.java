package dev.loadlock.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.files.content.EightBytes;
import java.nio.ByteBuffer;

/**
 * Finds the ends of values in strict JSON that stays on one line. A line feed must follow the last
 * byte, so that no loop needs another test.
 */
final class StrictValues {
  /** Stands for a position, once the text has turned out to be anything else. */
  static final int NOT_STRICT = -1;

  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final byte[] NULL = "null".getBytes(UTF_8);

  // Deeper values are rare, and the full parser knows the limit.
  private static final int DEEPEST = 50;

  private static final long QUOTES = EightBytes.repeated('"');

  private final byte[] bytes;
  private final ByteBuffer words;
  private boolean hasEscape;
  private boolean hasSpace;

  StrictValues(byte[] bytes) {
    this.bytes = bytes;
    words = EightBytes.of(bytes);
  }

  /** Returns the position after the value that starts here. */
  int endOf(int start) {
    hasEscape = false;
    hasSpace = false;
    return bytes[start] == '"' ? string(start) : value(start, 1);
  }

  /** Whether the latest value has a backslash. */
  boolean hasEscape() {
    return hasEscape;
  }

  /**
   * Drops the spaces between the tokens of the latest value, which has no escape. Returns its new
   * end.
   */
  int compact(int start, int end) {
    if (!hasSpace) {
      return end;
    }
    int written = start;
    boolean inString = false;
    for (int i = start; i < end; i++) {
      byte unit = bytes[i];
      inString ^= unit == '"';
      bytes[written] = unit;
      written += inString || !isSpace(unit) ? 1 : 0;
    }
    return written;
  }

  int afterSpaces(int start) {
    int i = start;
    while (isSpace(bytes[i])) {
      hasSpace = true;
      i++;
    }
    return i;
  }

  private static boolean isSpace(byte unit) {
    return unit <= ' ' && (unit == ' ' || unit == '\t');
  }

  private int value(int start, int depth) {
    return switch (bytes[start]) {
      case '"' -> string(start);
      case '{' -> members(start, '}', depth);
      case '[' -> members(start, ']', depth);
      case 't' -> word(start, TRUE);
      case 'f' -> word(start, FALSE);
      case 'n' -> word(start, NULL);
      default -> number(start);
    };
  }

  /** It leaves the escapes to whoever reads them. */
  private int string(int start) {
    byte[] text = bytes;
    for (int i = start + 1; ; i++) {
      i = EightBytes.skip(words, i, QUOTES, EightBytes.BACKSLASHES, ' ');
      int unit = text[i] & 0xff;
      if (unit == '"') {
        return i + 1;
      }
      if (unit == '\\') {
        hasEscape = true;
        unit = text[++i] & 0xff;
      }
      if (unit < ' ') {
        return NOT_STRICT;
      }
    }
  }

  private int members(int start, char closer, int depth) {
    int i = afterSpaces(start + 1);
    if (bytes[i] == closer) {
      return i + 1;
    }
    while (depth <= DEEPEST) {
      if (closer == '}') {
        i = bytes[i] == '"' ? string(i) : NOT_STRICT;
        i = i == NOT_STRICT ? i : afterColon(i);
      }
      i = i == NOT_STRICT ? i : value(i, depth + 1);
      if (i == NOT_STRICT) {
        break;
      }
      i = afterSpaces(i);
      if (bytes[i] != ',') {
        return bytes[i] == closer ? i + 1 : NOT_STRICT;
      }
      i = afterSpaces(i + 1);
    }
    return NOT_STRICT;
  }

  /** Returns where the value starts, given where its key ends. */
  int afterColon(int keyEnd) {
    int colon = afterSpaces(keyEnd);
    return bytes[colon] == ':' ? afterSpaces(colon + 1) : NOT_STRICT;
  }

  /** Returns the position after these bytes, which have no line feed, if they start here. */
  int word(int start, byte[] word) {
    for (int i = 0; i < word.length; i++) {
      if (bytes[start + i] != word[i]) {
        return NOT_STRICT;
      }
    }
    return start + word.length;
  }

  private int number(int start) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int i = bytes[first] == '0' ? first + 1 : digits(first);
    if (i != NOT_STRICT && bytes[i] == '.') {
      i = digits(i + 1);
    }
    if (i != NOT_STRICT && (bytes[i] | 0x20) == 'e') {
      i = digits(bytes[i + 1] == '+' || bytes[i + 1] == '-' ? i + 2 : i + 1);
    }
    return i;
  }

  private int digits(int start) {
    int i = start;
    while ((char) (bytes[i] - '0') <= 9) {
      i++;
    }
    return i == start ? NOT_STRICT : i;
  }
}
