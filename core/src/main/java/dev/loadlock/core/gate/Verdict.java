package dev.loadlock.core.gate;

import dev.loadlock.core.rule.RuleFinding;
import java.util.List;
import java.util.Optional;

/**
 * What the gate found.
 *
 * @param blocking guards first
 * @param waived guards and drift rules that would have blocked, had they been enforced
 * @param clearance present if nothing blocks and the run is no test
 */
public record Verdict(
    List<RuleFinding> blocking,
    List<RuleFinding> warnings,
    List<RuleFinding> waived,
    Optional<Clearance> clearance) {}
