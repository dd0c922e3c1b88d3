package dev.loadlock.control.notify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadlock.control.runs.Run;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Posts a report as JSON: {@code text} for Slack, a card for Teams, {@code run} for programs. */
public final class Webhook {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MOST_TRIES = 4;
  private static final Pattern MENTION = Pattern.compile("(?i)@(?=channel|here|everyone|all)");

  private Webhook() {}

  /** Fails with a message that leaves the URL out, since whoever has it can post. */
  public static void post(String url, Report report, Duration lockWait)
      throws InterruptedException {
    int status;
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(lockWait)
              .header("Content-Type", "application/json; charset=utf-8")
              .POST(HttpRequest.BodyPublishers.ofString(body(report)))
              .build();
      status = send(request);
      // Slack takes one message a second. After any other answer, the report may have arrived.
      for (int tries = 1; status == TOO_MANY_REQUESTS && tries < MOST_TRIES; tries++) {
        TimeUnit.SECONDS.sleep(tries);
        status = send(request);
      }
    } catch (IllegalArgumentException e) {
      throw new RunFailure("notify.webhook is not a valid URL.");
    } catch (SSLException e) {
      throw new RunFailure(
          "There is no secure connection to its server. Check that server's certificate.");
    } catch (IOException e) {
      throw new RunFailure(
          "Its server cannot be reached, or did not answer. Check notify.webhook.");
    }
    if (status / 100 != 2) {
      throw new RunFailure(
          "Its server answered with the status " + status + ". Check notify.webhook.");
    }
  }

  private static int send(HttpRequest request) throws IOException, InterruptedException {
    return CLIENT.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }

  private static String body(Report report) throws IOException {
    StringWriter body = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(body)) {
      json.writeStartObject();
      json.writeStringField("type", "message");
      json.writeStringField("text", withoutMarkup(report.subject() + "\n" + report.text()));
      for (String feature : List.of("mrkdwn", "unfurl_links", "unfurl_media")) {
        json.writeBooleanField(feature, false);
      }
      json.writeStringField("event", Words.keyword(report.event()));
      json.writeStringField("url", report.link().orElse(null));
      json.writeArrayFieldStart("attachments");
      writeCard(json, report);
      json.writeEndArray();
      if (report.run().isPresent()) {
        writeRun(json, report.run().get());
      }
      json.writeEndObject();
    }
    return body.toString();
  }

  private static String withoutMarkup(String text) {
    return MENTION
        .matcher(text)
        .replaceAll("@\u200B")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;");
  }

  // Unlike a TextBlock, a TextRun is never read as Markdown.
  private static void writeCard(JsonGenerator json, Report report) throws IOException {
    json.writeStartObject();
    json.writeStringField("contentType", "application/vnd.microsoft.card.adaptive");
    json.writeObjectFieldStart("content");
    json.writeStringField("type", "AdaptiveCard");
    json.writeStringField("version", "1.4");
    json.writeArrayFieldStart("body");
    writeLine(json, report.subject(), "Bolder");
    for (String line : report.text().lines().filter(line -> !line.isBlank()).toList()) {
      writeLine(json, line, "Default");
    }
    json.writeEndArray();
    if (report.link().isPresent()) {
      json.writeArrayFieldStart("actions");
      json.writeStartObject();
      json.writeStringField("type", "Action.OpenUrl");
      json.writeStringField("title", "Open in the console");
      json.writeStringField("url", report.link().get());
      json.writeEndObject();
      json.writeEndArray();
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private static void writeLine(JsonGenerator json, String line, String weight) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", "RichTextBlock");
    json.writeArrayFieldStart("inlines");
    json.writeStartObject();
    json.writeStringField("type", "TextRun");
    json.writeStringField("text", line);
    json.writeStringField("weight", weight);
    json.writeEndObject();
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writeRun(JsonGenerator json, Run run) throws IOException {
    json.writeObjectFieldStart("run");
    json.writeNumberField("id", run.id());
    json.writeNumberField("attempt", run.attempt());
    json.writeStringField("name", run.request().name());
    json.writeStringField("date", run.request().parameters().date().toString());
    json.writeStringField("status", Words.keyword(run.status()));
    json.writeFieldName("blocked_by");
    json.writeArray(run.blockedBy().toArray(String[]::new), 0, run.blockedBy().size());
    json.writeEndObject();
  }
}
