package dev.loadlock.app.cli;

import dev.loadlock.app.json.JsonOutput;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Style;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.service.Caller;
import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.text.Words;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One command's surroundings, and its output for people or for programs. */
final class Invocation {
  private final Path workingFolder;
  private final Caller caller;
  private final Terminal terminal;
  private final List<String> errors = new ArrayList<>();
  private Optional<JsonOutput> json = Optional.empty();
  private Optional<Path> project = Optional.empty();
  private boolean verbose;

  Invocation(Path workingFolder, Caller caller, Terminal terminal) {
    this.workingFolder = workingFolder;
    this.caller = caller;
    this.terminal = terminal;
    UnaryOperator<String> spelling =
        arguments ->
            Words.shellWord(terminal.program())
                + " "
                + arguments
                + project.map(path -> " -c " + Words.shellWord(path.toString())).orElse("");
    terminal.out().spellCommands(spelling);
    terminal.err().spellCommands(spelling);
  }

  void useJson() {
    json = json.or(() -> Optional.of(new JsonOutput(terminal.out().writer())));
  }

  void useProject(Path location) {
    project = Optional.of(location);
  }

  void beVerbose() {
    verbose = true;
  }

  Caller caller() {
    return caller;
  }

  InputStream in() {
    return terminal.in();
  }

  Screen out() {
    return terminal.out();
  }

  Screen err() {
    return terminal.err();
  }

  Optional<JsonOutput> json() {
    return json;
  }

  Path workingFolder() {
    return workingFolder;
  }

  /** The project file or its folder. */
  Path location() {
    return project.map(workingFolder::resolve).orElse(workingFolder).normalize();
  }

  Workspace open() {
    return open(caller.cancellation());
  }

  /** For work that can be stopped apart from the command. */
  Workspace open(Cancellation cancellation) {
    return Workspace.open(location(), caller.stoppedBy(cancellation));
  }

  /** Gives a result in the form that was asked for. */
  void answer(Supplier<Map<String, Object>> fields, Consumer<Screen> forPeople) {
    json.ifPresentOrElse(
        document -> fields.get().forEach(document::field), () -> forPeople.accept(out()));
  }

  /** Reports what stopped the command itself. */
  void error(String message) {
    errors.add(message);
    if (json.isEmpty()) {
      err().message("", Style.BAD, "error: " + message);
    }
  }

  void trace(String stackTrace) {
    if (verbose) {
      stackTrace.lines().forEach(line -> err().line(Words.printable(line.replace("\t", "    "))));
    }
  }

  void finish(ExitStatus status) {
    json.ifPresent(document -> document.finish(status == ExitStatus.DONE, errors));
    out().writer().flush();
    err().writer().flush();
  }
}
