package dev.loadlock.control.runs;

import dev.loadlock.core.pipeline.RunParameters;
import java.util.Optional;

/**
 * What all the attempts of a run share.
 *
 * @param copyDefinition the settings of a {@code copy}, which no project file holds
 * @param rerunOf the blocked run that this one repeats without guards
 */
public record RunRequest(
    String name,
    Optional<String> copyDefinition,
    RunParameters parameters,
    String trigger,
    Optional<Long> rerunOf) {}
