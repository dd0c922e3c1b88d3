package dev.loadlock.core.write;

import dev.loadlock.core.problem.Part;
import dev.loadlock.core.text.Words;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** How a load writes: a value of {@code write_strategy}, or by its pattern. */
public enum Strategy {
  REPLACE,
  APPEND,
  MERGE,
  DELETE_INSERT,
  /** That of every table whose source is a stream of changes. */
  CHANGE_CAPTURE,
  /** A transformation's, which its {@code WriteSettings.feed} spells out. */
  PATTERN;

  public static Map<String, Strategy> ofLakeTables() {
    Map<String, Strategy> choices = new LinkedHashMap<>();
    EnumSet.complementOf(EnumSet.of(CHANGE_CAPTURE, PATTERN))
        .forEach(one -> choices.put(Words.keyword(one), one));
    return choices;
  }

  /** As a message mentions it. */
  public Part named() {
    return new Part.Choice(Words.keyword(this));
  }

  /** The setting that chooses it. */
  public Part chosen() {
    return new Part.Example("write_strategy", Words.keyword(this), false);
  }
}
