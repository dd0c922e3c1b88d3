package dev.loadlock.core.settings;

/** Something wrong in a settings file. A line of 0 means that there is no line to show. */
public record Problem(String file, int line, String message) {
  @Override
  public String toString() {
    return line == 0 ? message : file + ":" + line + ": " + message;
  }
}
