package dev.loadlock.control.service;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.adhoc.JavaTable;
import dev.loadlock.control.notify.AlertLog;
import dev.loadlock.control.runs.PatternTables;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.state.CopyDefinitions;
import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.users.Identity;
import dev.loadlock.core.pipeline.Pipeline;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.project.NotFound;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.ProjectFiles;
import dev.loadlock.core.project.ProjectReader;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** A folder's project file and state, opened for one caller. */
public final class Workspace implements AutoCloseable {
  private static final String STATE_FOLDER = ".loadlock";
  private static final String STATE_FILE = "state.db";

  private final Caller caller;
  private final Path projectFile;
  private final Path folder;
  private final Optional<Project> project;
  private final StateDatabase database;
  private final Path workFolders;
  private final Notifier notifier;
  private final boolean ownsDatabase;
  private final KnownLoads knownLoads;

  private Workspace(Caller caller, Path projectFile, Optional<Project> project) {
    this.caller = caller;
    notifier = new Notifier(this, caller.clock());
    this.projectFile = projectFile;
    this.folder = requireNonNull(projectFile.getParent());
    this.project = project;
    ownsDatabase = true;
    knownLoads = new KnownLoads(project);
    Optional<Project.SharedState> shared = project.flatMap(Project::state);
    if (shared.isPresent()) {
      database =
          StateDatabase.open(
              caller.stateServers().apply(shared.get().connection()).orElseThrow(),
              shared.get().schema());
      // A container's project folder may be read-only.
      workFolders =
          Path.of(
              System.getProperty("java.io.tmpdir"), "loadlock-" + System.getProperty("user.name"));
    } else {
      database = StateDatabase.open(createStateFolder(folder).resolve(STATE_FILE));
      workFolders = folder.resolve(STATE_FOLDER).resolve("work");
    }
  }

  private Workspace(
      Workspace owner, Caller caller, Optional<Project> project, KnownLoads knownLoads) {
    this.caller = caller;
    notifier = new Notifier(this, caller.clock());
    this.project = project;
    this.knownLoads = knownLoads;
    projectFile = owner.projectFile;
    folder = owner.folder;
    database = owner.database;
    workFolders = owner.workFolders;
    ownsDatabase = false;
  }

  /**
   * Opens a project, or a folder where only copies and Java tables have run. Notes edits of the
   * guards, and settles the runs that a crash left open.
   *
   * @param location the project file or its folder
   */
  public static Workspace open(Path location, Caller caller) {
    Path file = ProjectFiles.locate(location.toAbsolutePath().normalize());
    boolean onlyCopies =
        Files.isDirectory(location)
            && !Files.exists(file)
            && Files.exists(location.resolve(STATE_FOLDER).resolve(STATE_FILE));
    return open(
        caller, file, onlyCopies ? Optional.empty() : Optional.of(readProject(file, caller)));
  }

  static Workspace open(Caller caller, Path file, Optional<Project> project) {
    Workspace workspace = new Workspace(caller, file, project);
    try {
      workspace.guards().noteFileEdits();
      new CrashRecovery(workspace).settleOpenRuns();
      return workspace;
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /** Opens a folder for {@code copy}, which reads no project file. */
  public static Workspace openForCopy(Path folder, Caller caller) {
    return open(
        caller, folder.toAbsolutePath().normalize().resolve(ProjectFiles.MAIN), Optional.empty());
  }

  /** Opens the run log that commands in this folder use, whether or not it has a project file. */
  public static Workspace openFolder(Path folder, Caller caller) {
    return Files.exists(folder.resolve(ProjectFiles.MAIN))
        ? open(folder, caller)
        : openForCopy(folder, caller);
  }

  /** Makes the next {@link #open} quicker, from any thread. */
  public static void rehearse() {
    StateDatabase.rehearse();
  }

  /** The same project and state for someone else. It costs nothing, and needs no closing. */
  public Workspace as(Identity other) {
    return new Workspace(this, caller.as(other), project, knownLoads);
  }

  /** The same state under a later version of the project file. */
  Workspace with(Project edited) {
    return new Workspace(this, caller, Optional.of(edited), new KnownLoads(Optional.of(edited)));
  }

  /** Who is asking, and what they may do. */
  public Identity identity() {
    return caller.identity();
  }

  public UserService users() {
    return new UserService(this);
  }

  public RunService runs() {
    return new RunService(this);
  }

  public CaptureService captures() {
    return new CaptureService(this);
  }

  public ReviewService reviews() {
    return new ReviewService(this);
  }

  public BacktestService backtests() {
    return new BacktestService(this);
  }

  public GuardService guards() {
    return new GuardService(this);
  }

  public WorkflowService workflows() {
    return new WorkflowService(this);
  }

  public TransformationService transformations() {
    return new TransformationService(this);
  }

  public RequestService requests() {
    return new RequestService(this);
  }

  public OverviewService overview() {
    return new OverviewService(this);
  }

  /** Remembers where the console is served, for the links in notifications. */
  public void noteConsole(String address) {
    identity().requireAdmin();
    new AlertLog(database).noteConsole(address);
  }

  public ReadService reads() {
    return new ReadService(this);
  }

  /** The zone of run dates, and of the times that people are shown. */
  public ZoneId zone() {
    return project.map(Project::zone).orElse(ZoneOffset.UTC);
  }

  public Instant now() {
    return caller.now();
  }

  public LocalDate today() {
    return LocalDate.now(caller.clock().withZone(zone()));
  }

  Caller caller() {
    return caller;
  }

  StateDatabase database() {
    return database;
  }

  Optional<Definitions> projectIfAny() {
    return project.map(found -> new Definitions(found, Optional.empty()));
  }

  /** Reading the file again is what explains its absence. */
  Definitions project() {
    return projectIfAny().orElseGet(this::reread);
  }

  /** The project as its files are now. */
  Definitions reread() {
    return new Definitions(readProject(projectFile, caller), Optional.empty());
  }

  KnownLoads.Known knownLoads() {
    return knownLoads.get(new PatternTables(database), caller.cancellation());
  }

  /** The loads that names mean. A hint at the nearest name is only for those who see them all. */
  Selection select(Definitions definitions, List<String> names) {
    try {
      return definitions
          .project()
          .select(names, new PatternTables(database)::all, caller.cancellation());
    } catch (NotFound e) {
      throw identity().seesEverything()
          ? e
          : new NotFound(e.problems().stream().map(Problem::withoutHints).toList());
    }
  }

  Definitions copy(String settings) {
    return JavaTable.is(settings)
        ? javaTable(settings, JavaTable.ELSEWHERE)
        : Definitions.ofCopy(folder, settings, caller);
  }

  Definitions javaTable(String settings, Source rows) {
    return Definitions.ofJavaTable(projectFile, settings, rows, caller);
  }

  /** The project's load or source of this name, else a table that a copy or Java has loaded. */
  Definitions defining(String name) {
    return projectIfAny()
        .filter(definitions -> definitions.project().findListed(name).isPresent())
        .or(() -> new CopyDefinitions(database).find(name).map(this::copy))
        .orElseGet(this::project);
  }

  Definitions defining(Run run) {
    // A table may since have moved from Java to the project file.
    boolean listed = project.flatMap(found -> found.findListed(run.request().name())).isPresent();
    return run.request()
        .copyDefinition()
        .filter(settings -> !(listed && JavaTable.needsProject(settings)))
        .map(this::copy)
        .orElseGet(this::project);
  }

  Notifier notifier() {
    return notifier;
  }

  Path workFolders() {
    return workFolders;
  }

  WorkFolder newWorkFolder() {
    return WorkFolder.create(workFolders(), caller.ids().get());
  }

  Pipeline pipeline(Project of, WorkFolder work) {
    return new Pipeline(caller.clock(), of.zone(), work.scratch(), of.secrets());
  }

  private static Project readProject(Path file, Caller caller) {
    return ProjectReader.read(ProjectFiles.read(file), caller.connectors(), caller.environment());
  }

  private static Path createStateFolder(Path parent) {
    Path state = parent.resolve(STATE_FOLDER);
    try {
      if (!Files.isDirectory(state)) {
        Files.writeString(Files.createDirectories(state).resolve(".gitignore"), "*\n");
      }
      return state;
    } catch (IOException e) {
      throw new Refusal("Cannot create " + state + " for the run log: " + Words.reason(e) + ".");
    }
  }

  @Override
  public void close() {
    if (ownsDatabase) {
      database.close();
    }
  }
}
