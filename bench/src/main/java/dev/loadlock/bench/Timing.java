package dev.loadlock.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A whole process's wall time, processor time and peak resident memory. */
record Timing(double seconds, double cpuSeconds, long megabytes) {
  static final String LOG = "output.log";

  private static final double TICKS_PER_SECOND = 100;
  private static final int BLOCKED = 3;
  private static final long SAMPLE_MILLIS = 25;

  static Timing of(Path folder, List<String> command) throws IOException, InterruptedException {
    return of(folder, command, 0);
  }

  /** Times a load that a rule is to stop. */
  static Timing ofBlocked(Path folder, List<String> command)
      throws IOException, InterruptedException {
    return of(folder, command, BLOCKED);
  }

  private static Timing of(Path folder, List<String> command, int status)
      throws IOException, InterruptedException {
    Path log = folder.resolve(LOG);
    double cpuBefore = cpuSecondsOfEndedChildren();
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    long peak = 0;
    while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakKilobytes(process.toHandle()));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != status) {
      throw new IllegalStateException(command.get(0) + " failed: " + Files.readString(log));
    }
    return new Timing(seconds, cpuSecondsOfEndedChildren() - cpuBefore, peak / 1024);
  }

  /** Times a class as a process of its own, with this JVM's options. */
  static Timing ofMain(Path folder, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    return ofMain(
        folder, List.of("-cp", System.getProperty("java.class.path", "")), main, arguments);
  }

  /** The same, with further options, which must give the class path. */
  static Timing ofMain(Path folder, List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return of(folder, command);
  }

  /** Work that may fail in any way. */
  @FunctionalInterface
  interface Work {
    void perform() throws Exception;
  }

  /** Times what a process does that is already running. */
  static Timing within(ProcessHandle process, Work work) throws Exception {
    // This resets the peak of its memory.
    Files.writeString(Path.of("/proc", Long.toString(process.pid()), "clear_refs"), "5");
    Duration cpuBefore = process.info().totalCpuDuration().orElseThrow();
    long start = System.nanoTime();
    work.perform();
    return new Timing(
        (System.nanoTime() - start) / 1e9,
        process.info().totalCpuDuration().orElseThrow().minus(cpuBefore).toMillis() / 1e3,
        peakKilobytes(process) / 1024);
  }

  /** Adds the process that ran after this one. */
  Timing then(Timing next) {
    return new Timing(
        seconds + next.seconds, cpuSeconds + next.cpuSeconds, Math.max(megabytes, next.megabytes));
  }

  private static double cpuSecondsOfEndedChildren() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    // cutime and cstime, counted from the end of the command's name, which may hold spaces.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_PER_SECOND;
  }

  private static long peakKilobytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException e) {
      // It has just ended.
      return 0;
    }
  }
}
