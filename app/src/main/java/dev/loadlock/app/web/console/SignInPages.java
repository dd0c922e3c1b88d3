package dev.loadlock.app.web.console;

import dev.loadlock.app.web.HttpFailure;
import dev.loadlock.app.web.Route;
import dev.loadlock.control.service.UserService;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.List;

/** Signing in and out. */
public final class SignInPages {
  private static final String PATH = "/sign-in";

  /** {@code next} is the page that the person was going to. */
  public record Form(String next) {}

  private SignInPages() {}

  static List<Route> routes() {
    return List.of(
        new Route(
            HandlerType.GET, PATH, Route.Access.PUBLIC, exchange -> show(new Visit(exchange))),
        Console.form(PATH, Route.Access.PUBLIC, SignInPages::signIn),
        Console.form("/sign-out", SignInPages::signOut));
  }

  static void sendToSignIn(Visit visit) {
    boolean comesBack =
        visit.exchange().http().method().equals(HandlerType.GET)
            && !visit.wantsPart()
            && !visit.pathAndQuery().equals("/");
    visit.goTo(comesBack ? PATH + "?next=" + Links.encode(visit.pathAndQuery()) : PATH);
  }

  private static void show(Visit visit) {
    visit.cookie().setIfMissing();
    visit.show("page/signIn", new Form(visit.query("next")));
  }

  private static void signIn(Visit visit) {
    UserService users = visit.workspace().users();
    String session =
        users
            .signIn(visit.required("name"), visit.raw("password"), visit.exchange().address())
            .orElseThrow(
                () -> new HttpFailure(HttpStatus.FORBIDDEN, "The name or the password is wrong."));
    visit.cookie().secret().ifPresent(users::signOut);
    visit.cookie().set(session);
    // Only a path of this server: browsers read "//host" and "/\host" as another's address.
    visit.goTo(
        visit.field("next").filter(next -> next.matches("/(?!/)[\\w%/?&=.*+~@-]*")).orElse("/"));
  }

  private static void signOut(Visit visit) {
    visit.cookie().secret().ifPresent(visit.workspace().users()::signOut);
    visit.cookie().clear();
    visit.goTo(PATH);
  }
}
