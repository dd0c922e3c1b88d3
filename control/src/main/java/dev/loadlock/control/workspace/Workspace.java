package dev.loadlock.control.workspace;

import dev.loadlock.control.accounts.UserService;
import dev.loadlock.control.assistants.RequestService;
import dev.loadlock.control.capture.CaptureService;
import dev.loadlock.control.context.Caller;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.CrashRecovery;
import dev.loadlock.control.guards.GuardService;
import dev.loadlock.control.guards.GuardSettings;
import dev.loadlock.control.loads.BacktestService;
import dev.loadlock.control.loads.RunService;
import dev.loadlock.control.notify.AlertLog;
import dev.loadlock.control.overview.OverviewService;
import dev.loadlock.control.overview.ReadService;
import dev.loadlock.control.review.PurgeService;
import dev.loadlock.control.review.ReviewService;
import dev.loadlock.control.review.UndoService;
import dev.loadlock.control.scheduling.WorkflowService;
import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.transformations.TransformationService;
import dev.loadlock.control.users.Identity;
import dev.loadlock.project.Project;
import dev.loadlock.project.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A folder's project file and state, opened for one caller. Entry points get their services here.
 */
public final class Workspace implements AutoCloseable {
  private final ServiceContext context;
  private final boolean ownsRunLog;

  private Workspace(ServiceContext context, boolean ownsRunLog) {
    this.context = context;
    this.ownsRunLog = ownsRunLog;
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
        Files.isDirectory(location) && !Files.exists(file) && ServiceContext.hasRunLog(location);
    return open(
        caller,
        file,
        onlyCopies ? Optional.empty() : Optional.of(ServiceContext.readProject(file, caller)));
  }

  static Workspace open(Caller caller, Path file, Optional<Project> project) {
    Workspace workspace = new Workspace(new ServiceContext(caller, file, project), true);
    try {
      new GuardSettings(workspace.context).noteFileEdits();
      new CrashRecovery(workspace.context).settleOpenRuns();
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

  /** Loads the run log's classes, from any thread, so that the next {@link #open} is quicker. */
  public static void rehearse() {
    StateDatabase.rehearse();
  }

  /**
   * Returns the same project and state for someone else. It costs nothing, and needs no closing.
   */
  public Workspace as(Identity other) {
    return new Workspace(context.as(other), false);
  }

  Workspace with(Project edited) {
    return new Workspace(context.with(edited), false);
  }

  ServiceContext context() {
    return context;
  }

  public Identity identity() {
    return context.identity();
  }

  public UserService users() {
    return new UserService(context);
  }

  public RunService runs() {
    return new RunService(context);
  }

  public CaptureService captures() {
    return new CaptureService(context);
  }

  public ReviewService reviews() {
    return new ReviewService(context);
  }

  public UndoService undos() {
    return new UndoService(context);
  }

  public PurgeService purges() {
    return new PurgeService(context);
  }

  public BacktestService backtests() {
    return new BacktestService(context);
  }

  public GuardService guards() {
    return new GuardService(context);
  }

  public WorkflowService workflows() {
    return new WorkflowService(context);
  }

  public TransformationService transformations() {
    return new TransformationService(context);
  }

  public RequestService requests() {
    return new RequestService(context);
  }

  public OverviewService overview() {
    return new OverviewService(context);
  }

  public ReadService reads() {
    return new ReadService(context);
  }

  /** Remembers where the console is served, for the links in notifications. */
  public void noteConsole(String address) {
    identity().requireAdmin();
    new AlertLog(context.database()).noteConsole(address);
  }

  public Optional<String> environment() {
    return context.environment();
  }

  /** Returns the zone of run dates, and of the times that people are shown. */
  public ZoneId zone() {
    return context.zone();
  }

  public Instant now() {
    return context.now();
  }

  public LocalDate today() {
    return context.today();
  }

  @Override
  public void close() {
    if (ownsRunLog) {
      context.database().close();
    }
  }
}
