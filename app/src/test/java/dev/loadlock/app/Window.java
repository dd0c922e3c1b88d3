package dev.loadlock.app;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.List;

/** A person's window on the console. It finds things by role and name, as a screen reader does. */
final class Window implements AutoCloseable {
  private static final double PATIENCE_MILLIS = 30_000;

  final Page page;

  /** Errors of scripts, breaches of the content security policy, and requests to other hosts. */
  final List<String> faults = new ArrayList<>();

  Window(Page page, String address) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MILLIS);
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          // A refusal is an answer, though the browser logs it as an error.
          if (message.type().equals("error")
              && !message.text().startsWith("Failed to load resource")) {
            faults.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(address + "/")) {
            faults.add("A request for " + request.url());
          }
        });
  }

  /** Opens a page, by way of the sign-in form. */
  void signIn(String user, String password, String path) {
    page.navigate(path);
    field("Name").fill(user);
    field("Password").fill(password);
    leaveBy(button("Sign in"));
  }

  /** Clicks what leads to another page, or to this one afresh, and waits for that. */
  void leaveBy(Locator control) {
    page.locator("html").evaluate("html => html.dataset.left = true");
    control.click();
    page.locator("html:not([data-left]) main").waitFor();
    page.waitForLoadState();
  }

  /** Sends the open dialog's form, and waits for the page that it leads to. */
  void confirm(String button) {
    leaveBy(button(button));
  }

  Locator link(String name) {
    return named(AriaRole.LINK, name);
  }

  Locator button(String name) {
    return named(AriaRole.BUTTON, name);
  }

  Locator region(String name) {
    return named(AriaRole.REGION, name);
  }

  Locator dialog(String name) {
    return named(AriaRole.DIALOG, name);
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  Locator row(String text) {
    return page.getByRole(AriaRole.ROW).filter(new Locator.FilterOptions().setHasText(text));
  }

  Locator alert() {
    return page.getByRole(AriaRole.ALERT);
  }

  /** The page's title, with the result of its run. */
  Locator title() {
    return page.locator(".title").first();
  }

  Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  @Override
  public void close() {
    page.context().close();
  }
}
