package dev.loadlock.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands before an {@link S3Server} on loopback, to count requests and to spoil replies. */
public final class S3Proxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: (\\d+)");

  private final S3Server server;
  private final ServerSocket listener;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile Rule rule = (request, reply) -> reply.get();

  /** Decides what a client gets. */
  @FunctionalInterface
  public interface Rule {
    /**
     * The reply's bytes, one character each. The connection closes after them.
     *
     * @param request such as {@code GET /bucket1/a.csv}
     * @param reply passes the request on to the server
     */
    String answer(String request, Supplier<String> reply);
  }

  public S3Proxy(S3Server server) {
    this.server = server;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept);
  }

  /** A reply with which S3 refuses a request. Each header is a line such as {@code name: value}. */
  public static String error(int status, String code, String... headers) {
    String body = "<Error><Code>" + code + "</Code><Message>No</Message></Error>";
    return "HTTP/1.1 %d No\r\n%s%sConnection: close\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(
            status,
            String.join("\r\n", headers),
            headers.length == 0 ? "" : "\r\n",
            body.length(),
            body);
  }

  public String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Replaces the rule, and forgets the requests so far. */
  public void follow(Rule next) {
    rule = next;
    requests.clear();
  }

  /** As a {@link Rule} sees them. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        inBackground(() -> serve(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      String head = readHead(in);
      String plain = head.replaceFirst("(?im)^expect: .*\r\n", "");
      if (!plain.equals(head)) {
        client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      Matcher length = LENGTH.matcher(head);
      byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
      String request = head.substring(0, head.indexOf(" HTTP/"));
      requests.add(request);
      client
          .getOutputStream()
          .write(rule.answer(request, () -> forward(plain, body)).getBytes(ISO_8859_1));
    } catch (IOException gone) {
      // The client has given up.
    }
  }

  private String forward(String head, byte[] body) {
    String once =
        head.replaceFirst("(?im)^connection: .*\r\n", "")
            .replaceFirst("\r\n", "\r\nConnection: close\r\n");
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    try (Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      upstream.getOutputStream().write(once.getBytes(ISO_8859_1));
      upstream.getOutputStream().write(body);
      upstream.getInputStream().transferTo(reply);
    } catch (IOException e) {
      // A server that refuses a request without reading its body resets after its reply.
      if (reply.size() == 0) {
        throw new UncheckedIOException(e);
      }
    }
    return reply.toString(ISO_8859_1);
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "s3-proxy");
    thread.setDaemon(true);
    thread.start();
  }
}
