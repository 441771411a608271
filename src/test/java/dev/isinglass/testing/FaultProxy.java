package dev.isinglass.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/// Stands before an HTTP server on loopback, notes the requests, and delays or spoils some. It
/// passes them on byte for byte, so signatures hold. They may have no body.
public final class FaultProxy implements AutoCloseable {
  /// What becomes of a request.
  public sealed interface Fault {
    Fault NONE = new Delay(Duration.ZERO);

    record Delay(Duration time) implements Fault {}

    /// An S3 error.
    record Refusal(int status, String code) implements Fault {}

    /// The connection ends after so many bytes of the response.
    record Cut(int bytes) implements Fault {}

    /// No answer, until the client hangs up.
    record Silence() implements Fault {}
  }

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 512, loopback);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger mostHeld = new AtomicInteger();
  private final int target;
  private volatile Function<String, Fault> faults = _ -> Fault.NONE;

  public FaultProxy(int target) throws IOException {
    this.target = target;
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /// Decides by a request's line and headers from now on, and forgets the earlier requests.
  public void inject(Function<String, Fault> decision) {
    requests.clear();
    mostHeld.set(0);
    faults = decision;
  }

  /// Each with its headers.
  public List<String> requests() {
    return List.copyOf(requests);
  }

  /// The requests that are being delayed or met with silence.
  public int held() {
    return held.get();
  }

  public int mostHeld() {
    return mostHeld.get();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException _) {
      // Closed.
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket(loopback, target)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      AtomicInteger cutAfter = new AtomicInteger(-1);
      threads.execute(() -> answer(server, client, cutAfter));
      InputStream in = new BufferedInputStream(client.getInputStream());
      for (String head; (head = readHead(in)) != null; ) {
        requests.add(head);
        Fault fault = faults.apply(head);
        if (fault instanceof Fault.Refusal(int status, String code)) {
          client.getOutputStream().write(refusal(status, code));
          continue;
        }
        if (fault instanceof Fault.Cut(int bytes)) {
          cutAfter.set(bytes);
        } else if (!hold(fault, in)) {
          return;
        }
        server.getOutputStream().write(head.getBytes(ISO_8859_1));
      }
    } catch (IOException | InterruptedException _) {
      // Either side hung up.
    }
  }

  /// False if the request is not to be passed on.
  private boolean hold(Fault fault, InputStream in) throws IOException, InterruptedException {
    mostHeld.accumulateAndGet(held.incrementAndGet(), Math::max);
    try {
      if (fault instanceof Fault.Delay(Duration time)) {
        Thread.sleep(time);
        return true;
      }
      in.transferTo(OutputStream.nullOutputStream());
      return false;
    } finally {
      held.decrementAndGet();
    }
  }

  private static void answer(Socket server, Socket client, AtomicInteger cutAfter) {
    try (client) {
      byte[] buffer = new byte[64 << 10];
      for (int count; (count = server.getInputStream().read(buffer)) > 0; ) {
        int left = cutAfter.get();
        client.getOutputStream().write(buffer, 0, left < 0 ? count : Math.min(left, count));
        if (left >= 0 && cutAfter.addAndGet(-count) <= 0) {
          return;
        }
      }
    } catch (IOException _) {
      // Either side hung up.
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        return null;
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static byte[] refusal(int status, String code) {
    String body = "<Error><Code>" + code + "</Code><Message>injected</Message></Error>";
    return "HTTP/1.1 %d Fault\r\nContent-Type: application/xml\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, body.length(), body)
        .getBytes(ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
