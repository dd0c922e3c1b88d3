package dev.loadlock.bench;

import dev.loadlock.testkit.LoopbackSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The two sides of a case with a web server: one load from it, or curl and a local load. */
record FetchThenLoad(Path folder, LoopbackSite site) {
  FetchThenLoad(Path folder) {
    this(folder, new LoopbackSite());
  }

  /** Returns the baseline's project. */
  Path local() {
    return folder.resolve("local");
  }

  /** {@code localFile} is what the baseline loads, from its own folder. */
  void configure(String remoteSource, String localFile) throws IOException {
    Workload.configure(folder, "[sources.t]\n" + remoteSource + "\n" + Workload.CHECKS);
    Workload.configure(Files.createDirectories(local()), Workload.filesSource(localFile));
  }

  Timing baseline(String addresses, String output) throws IOException, InterruptedException {
    Timing fetch = Timing.of(local(), List.of("curl", "-sSf", "-o", output, addresses));
    return fetch.then(Workload.firstLoad(local()));
  }

  Timing loadlock() throws IOException, InterruptedException {
    return Workload.firstLoad(folder);
  }
}
