package dev.loadlock.app;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** The system's Chromium, under Playwright, which is told to download no browser. */
final class Chromium implements AutoCloseable {
  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  private final Browser browser =
      playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(program()));

  private static Path program() {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new AssertionError("chromium is not on the PATH; scripts/test installs it."));
  }

  /** A window that shares no cookie with any other. */
  Window open(String address) {
    return new Window(
        browser.newContext(new Browser.NewContextOptions().setBaseURL(address)).newPage(), address);
  }

  @Override
  public void close() {
    playwright.close();
  }
}
