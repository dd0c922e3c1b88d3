package dev.loadlock.app.cli;

import dev.loadlock.app.web.Site;
import dev.loadlock.app.web.api.Api;
import dev.loadlock.app.web.console.Console;
import java.util.List;

/** Everything that {@code serve} answers. */
public final class Sites {
  private Sites() {}

  /** The last one also explains the paths that none covers. */
  public static List<Site> all() {
    return List.of(new Api(), new Console());
  }
}
