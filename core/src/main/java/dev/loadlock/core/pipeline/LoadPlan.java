package dev.loadlock.core.pipeline;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.gate.Checks;
import dev.loadlock.core.gate.Forecast;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.table.Partition;
import dev.loadlock.core.table.TableShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a load's next run would do.
 *
 * @param sourceTypes by column, where the source declares one
 * @param range the cursor values that it would take
 * @param checks with their columns as the table names them
 * @param volume what the volume guard expects today, once it has enough runs
 * @param idleGuards those that have nothing to say of an ordinary run
 * @param changes to the table's columns
 */
public record LoadPlan(
    Load load,
    String description,
    String source,
    String route,
    Map<String, String> sourceTypes,
    boolean tableExists,
    OptionalLong sourceRows,
    Optional<CursorRange> range,
    TableShape shape,
    List<Partition> partitions,
    Checks checks,
    Optional<Forecast> volume,
    List<Guard> idleGuards,
    List<String> changes,
    List<String> warnings) {}
