package dev.loadlock.bench;

import dev.loadlock.bench.ServerProcess.Client;
import dev.loadlock.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Times pages over a long run log against a short one, then serves a crowd during a load. */
public final class ServerBench {
  private static final String LINE = "%-52s %9s %13s %7s%n";
  private static final int FEW_RUNS = 100;
  private static final int MANY_RUNS = 100_000;
  private static final double TARGET = 3;
  private static final int WARM_UP_ROUNDS = 20;
  private static final int ROUNDS = 21;
  private static final int CLIENTS = 50;
  private static final int COLUMNS = 12;
  private static final String BIG_ROWS = Workload.rows(2_000_000, COLUMNS);

  private static final List<String> PAGES =
      List.of(
          "/",
          "/batch",
          "/runs",
          "/runs?show=failed",
          "/runs?before=90",
          "/runs/2",
          "/loads/lake_0",
          "/loads/lake_0/guards/history",
          "/tables/dim_0",
          "/workflows",
          "/requests",
          "/users",
          "/api/v1/loads",
          "/api/v1/loads/lake_0",
          "/api/v1/runs",
          "/api/v1/runs?before=90",
          "/api/v1/runs?name=lake_0",
          "/api/v1/runs?name=dim_0",
          "/api/v1/runs/2",
          "/api/v1/workflows",
          "/metrics");

  /** The lists that are found in another way for someone who may view only some tables. */
  private static final List<String> NARROWED_PAGES =
      List.of("/", "/runs", "/runs?show=failed", "/api/v1/runs");

  private record Page(String name, String path, Client few, Client many) {}

  private ServerBench() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("loadlock-bench-");
    try {
      Path small = folder.resolve("few");
      Path large = folder.resolve("many");
      new LargeProject(small).write(FEW_RUNS);
      new LargeProject(large).write(MANY_RUNS);
      Workload.export(folder, BIG_ROWS, large.resolve("big.csv"));
      try (ServerProcess many = new ServerProcess(large)) {
        Client admin = many.client("admin", "admin");
        try (ServerProcess few = new ServerProcess(small)) {
          String narrowed = "lake.view:*0,warehouse.view:dim_0";
          List<Page> pages = pages("", PAGES, few.client("admin", "admin"), admin);
          pages.addAll(
              pages(
                  ", for 50 of the loads",
                  NARROWED_PAGES,
                  few.client("analyst", narrowed),
                  many.client("analyst", narrowed)));
          compare(pages);
        }
        serveCrowd(admin);
      }
      Workload.verify(
          Workload.inWarehouse(large, "(" + BIG_ROWS + ")", COLUMNS),
          Workload.inWarehouse(large, "raw." + LargeProject.BIG_LOAD, COLUMNS));
    } finally {
      Programs.run(List.of("rm", "-rf", folder.toString()));
    }
  }

  private static List<Page> pages(String label, List<String> paths, Client few, Client many) {
    return new ArrayList<>(
        paths.stream().map(path -> new Page(path + label, path, few, many)).toList());
  }

  private static void compare(List<Page> pages) throws IOException, InterruptedException {
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      for (Page page : pages) {
        page.few().get(page.path());
        page.many().get(page.path());
      }
    }
    System.out.printf(LINE, "Page", "100 runs", "100,000 runs", "Ratio");
    for (Page page : pages) {
      List<Double> few = new ArrayList<>();
      List<Double> many = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        few.add(time(page.few(), page.path()));
        many.add(time(page.many(), page.path()));
      }
      double ratio = percentile(many, 50) / percentile(few, 50);
      System.out.printf(
          LINE,
          page.name(),
          shown(few, 50),
          shown(many, 50),
          String.format(Locale.ROOT, "%.2fx", ratio) + (ratio > TARGET ? ", missed" : ""));
    }
  }

  private static double time(Client client, String path) throws IOException, InterruptedException {
    long start = System.nanoTime();
    client.get(path);
    return (System.nanoTime() - start) / 1e6;
  }

  private static void serveCrowd(Client admin) throws IOException, InterruptedException {
    long start = System.nanoTime();
    String run = admin.start(LargeProject.BIG_LOAD);
    Crowd crowd = new Crowd(CLIENTS, admin, PAGES);
    try {
      while (admin.isRunning(run)) {
        Thread.sleep(200);
      }
    } finally {
      crowd.stop();
    }
    System.out.printf(
        Locale.ROOT,
        "%n%d clients during a load of %.0f s: %d requests, %d errors; median %s, 99th percentile %s%n",
        CLIENTS,
        (System.nanoTime() - start) / 1e9,
        crowd.milliseconds.size(),
        crowd.errors.size(),
        shown(crowd.milliseconds, 50),
        shown(crowd.milliseconds, 99));
    if (!crowd.errors.isEmpty()) {
      throw new IllegalStateException("Errors: " + crowd.errors.stream().distinct().toList());
    }
  }

  private static String shown(Collection<Double> milliseconds, int percent) {
    return String.format(Locale.ROOT, "%.1f ms", percentile(milliseconds, percent));
  }

  private static double percentile(Collection<Double> values, int percent) {
    return values.stream().sorted().toList().get((values.size() - 1) * percent / 100);
  }
}
