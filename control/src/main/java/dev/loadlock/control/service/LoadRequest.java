package dev.loadlock.control.service;

import dev.loadlock.core.pipeline.RunParameters;
import java.time.LocalDate;
import java.util.List;

/**
 * A request to run loads.
 *
 * @param names of loads or sources; none for all of them
 * @param lastDate each load runs for every date from the parameters' to this one
 * @param jobs how many loads may run at once
 */
public record LoadRequest(
    List<String> names, RunParameters parameters, LocalDate lastDate, int jobs) {}
