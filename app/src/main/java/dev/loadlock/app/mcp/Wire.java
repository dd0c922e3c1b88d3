package dev.loadlock.app.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The streams that the SDK's transport gets. On its own, that stops reading for good at a line that
 * it cannot parse, drops the answers that are under way when its input ends, and tells nobody.
 */
final class Wire {
  private static final int LONGEST_LINE = 1 << 20;
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);
  private static final String NOT_A_MESSAGE =
      "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"That line is not a JSON-RPC message of up to 1 MB.\"}}\n";

  private final BufferedReader in;
  private final PrintWriter out;
  private final McpJsonMapper json;
  private final Runnable ended;
  private int unanswered;

  Wire(InputStream in, PrintWriter out, McpJsonMapper json, Runnable ended) {
    this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.out = out;
    this.json = json;
    this.ended = ended;
  }

  InputStream input() {
    return new InputStream() {
      private InputStream message = InputStream.nullInputStream();

      @Override
      public int read() throws IOException {
        return current().read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return current().read(bytes, offset, length);
      }

      private InputStream current() throws IOException {
        if (message.available() == 0) {
          message = new ByteArrayInputStream(nextMessage().getBytes(UTF_8));
        }
        return message;
      }
    };
  }

  /** The transport flushes it after each message. */
  OutputStream output() {
    return new ByteArrayOutputStream() {
      @Override
      public void flush() {
        String line = toString(UTF_8);
        reset();
        send(line);
        if (parse(line).filter(McpSchema.JSONRPCResponse.class::isInstance).isPresent()) {
          count(-1);
        }
      }
    };
  }

  /** With its line end; empty once there is no more. */
  private String nextMessage() {
    try {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Optional<McpSchema.JSONRPCMessage> message =
            line.length() > LONGEST_LINE ? Optional.empty() : parse(line);
        if (message.isPresent()) {
          count(message.get() instanceof McpSchema.JSONRPCRequest ? 1 : 0);
          return line + "\n";
        }
        if (!line.isBlank()) {
          send(NOT_A_MESSAGE);
        }
      }
      awaitAnswers();
    } catch (IOException e) {
      // The client has gone.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ended.run();
    return "";
  }

  private Optional<McpSchema.JSONRPCMessage> parse(String line) {
    try {
      return Optional.of(McpSchema.deserializeJsonRpcMessage(json, line));
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  private void send(String line) {
    out.write(line);
    out.flush();
  }

  private synchronized void count(int requests) {
    unanswered += requests;
    notifyAll();
  }

  private synchronized void awaitAnswers() throws InterruptedException {
    long end = System.nanoTime() + TIME_TO_ANSWER.toNanos();
    while (unanswered > 0 && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }
}
