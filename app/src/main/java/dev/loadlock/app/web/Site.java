package dev.loadlock.app.web;

import dev.loadlock.control.users.Identity;
import java.util.List;

/** Routes that share a way to sign in and a way to show failures: the API, or the console. */
public interface Site {
  /** The server answers no other route. */
  List<Route> routes();

  /**
   * Whether this site explains a path for which there is no route. The first that does is asked.
   */
  boolean covers(String path);

  /**
   * Finds out who asks for a route that is not public.
   *
   * @param anonymous has a workspace that can sign in and nothing else
   * @throws HttpFailure if nobody does; {@link #explain} may turn that into a redirect
   */
  Identity admit(Exchange anonymous);

  /** Answers a request that failed. The status is already set. */
  void explain(Exchange exchange, HttpFailure failure);
}
