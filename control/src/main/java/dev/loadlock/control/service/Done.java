package dev.loadlock.control.service;

import java.util.List;

/** What a proposal has done: the runs that it made, or the guards as they now are. */
public record Done(LoadResults results, List<LoadGuards> guards) {
  static Done of(List<LoadGuards> guards) {
    return new Done(new LoadResults(List.of(), List.of()), guards);
  }

  static Done of(RunResult run) {
    return new Done(LoadResults.of(run), List.of());
  }
}
