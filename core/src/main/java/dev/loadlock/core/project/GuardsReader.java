package dev.loadlock.core.project;

import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.gate.GuardSetting;
import dev.loadlock.core.gate.Guards;
import dev.loadlock.core.gate.Percent;
import dev.loadlock.core.settings.Problem;
import dev.loadlock.core.settings.Section;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a {@code guards} block. */
final class GuardsReader {
  private GuardsReader() {}

  /** {@code unmet} hears of a guard that needs what the load lacks. */
  static Guards read(Section load, WriteSettings write, Consumer<Problem> unmet) {
    Map<Guard, GuardSetting> chosen = new EnumMap<>(Guard.class);
    Optional<Section> block = load.section("guards");
    for (Guard guard : Guard.values()) {
      String expected =
          (guard.byDefault().limit().isPresent() ? Percent.EXPECTED + ", " : "")
              + "true, false or \"warn\"";
      Optional<GuardSetting> setting =
          block.flatMap(found -> found.read(guard.key(), expected, value -> setting(guard, value)));
      Optional<String> obstacle = setting.flatMap(wanted -> write.obstacleTo(guard, wanted));
      if (obstacle.isEmpty()) {
        setting.ifPresent(wanted -> chosen.put(guard, wanted));
      } else if (write.hasGuards() && !load.inherits("guards")) {
        unmet.accept(block.orElseThrow().problemAt(guard.key(), obstacle.get()));
      }
    }
    boolean keyed = write.strategy() == Strategy.REPLACE && !write.uniqueKey().isEmpty();
    return new Guards(chosen, keyed ? GuardSetting.Mode.ON : GuardSetting.Mode.OFF);
  }

  private static Optional<GuardSetting> setting(Guard guard, Object value) {
    if (value instanceof Boolean on) {
      return guard.byDefault().changedTo(on ? "on" : "off");
    }
    return value instanceof String text ? guard.byDefault().changedTo(text) : Optional.empty();
  }
}
