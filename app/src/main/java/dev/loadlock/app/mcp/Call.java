package dev.loadlock.app.mcp;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.assistants.Proposal;
import dev.loadlock.control.service.RequestService;
import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.project.Refusal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One use of a tool.
 *
 * @param workspace as the token's user may use it
 * @param arguments which fit the tool's parameters
 */
record Call(
    Workspace workspace,
    Map<String, Object> arguments,
    Function<Proposal, RequestService.Answer> proposals) {
  /** The one way in which a tool changes anything. */
  Reply propose(Proposal proposal) {
    return Reply.of(proposals.apply(proposal));
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(arguments.get(name)).map(Object::toString);
  }

  Optional<Long> number(String name) {
    return Optional.ofNullable((Number) arguments.get(name)).map(Number::longValue);
  }

  boolean flag(String name) {
    return Boolean.TRUE.equals(arguments.get(name));
  }

  long id() {
    return number("id").orElseThrow();
  }

  String name() {
    return text("name").orElseThrow();
  }

  Optional<String> reason() {
    return text("reason");
  }

  List<String> names() {
    return arguments.get("names") instanceof List<?> names
        ? names.stream().map(Object::toString).toList()
        : List.of();
  }

  Map<Guard, String> guards() {
    Map<?, ?> given = (Map<?, ?>) requireNonNull(arguments.get("guards"));
    Map<Guard, String> changes = new EnumMap<>(Guard.class);
    for (Guard guard : Guard.values()) {
      Object change = given.get(guard.key());
      if (change != null) {
        changes.put(guard, change instanceof Boolean on ? (on ? "on" : "off") : change.toString());
      }
    }
    if (changes.isEmpty()) {
      throw new Refusal("Name at least one guard in guards.");
    }
    return changes;
  }
}
