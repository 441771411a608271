package dev.isinglass.postgres;

import dev.isinglass.postgres.session.ClientSession;
import dev.isinglass.postgres.session.SessionHost;
import dev.isinglass.postgres.wire.ClientLink;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.postgres.wire.SqlStateException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/// Serves an engine to PostgreSQL's clients, with a thread for each connection. Whatever a client
/// sends ends at most its own connection.
public final class PostgresServer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(PostgresServer.class.getName());
  private static final int BACKLOG = 512;
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration LAST_BYTES = Duration.ofSeconds(2);

  private record Entered(ClientSession session, int secret) {}

  private final SessionHost host;
  private final PostgresOptions options;
  private final ServerSocket listener = new ServerSocket();
  private final Map<ClientLink, Thread> links = new ConcurrentHashMap<>();
  private final Map<Integer, Entered> sessions = new ConcurrentHashMap<>();
  private final Semaphore places;
  private final AtomicInteger processes = new AtomicInteger();
  private final SecureRandom secrets = new SecureRandom();
  private final Thread.Builder threads =
      Thread.ofPlatform()
          .name("isinglass-postgres-", 0)
          .daemon()
          .inheritInheritableThreadLocals(false);

  /// Opens the port.
  public PostgresServer(SessionHost host, PostgresOptions options) throws IOException {
    this.host = host;
    this.options = options;
    this.places = new Semaphore(options.connections());
    try {
      listener.bind(options.address(), BACKLOG);
      listener.setSoTimeout((int) TICK.toMillis());
    } catch (IOException failure) {
      listener.close();
      throw failure;
    }
    threads.unstarted(this::listen).start();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /// How many clients are logged in.
  public int connections() {
    return sessions.size();
  }

  /// Gives each client a moment for what it is being sent, and then ends its connection.
  @Override
  public void close() throws IOException {
    listener.close();
    links.keySet().forEach(ClientLink::stopReading);
    long deadline = System.nanoTime() + LAST_BYTES.toNanos();
    try {
      for (Thread thread : links.values()) {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      links.keySet().forEach(ClientLink::close);
    }
  }

  /// Takes connections, and between them ends those that have passed a deadline.
  private void listen() {
    while (!listener.isClosed()) {
      try {
        admit(listener.accept());
      } catch (SocketTimeoutException _) {
        // Time to look at the deadlines.
      } catch (IOException | OutOfMemoryError failure) {
        if (!listener.isClosed()) {
          LOG.log(System.Logger.Level.WARNING, "A PostgreSQL connection was not taken: " + failure);
          LockSupport.parkNanos(TICK.toNanos());
        }
      }
      links.keySet().forEach(ClientLink::closeIfLate);
    }
  }

  private void admit(Socket socket) {
    ClientLink link = new ClientLink(socket, options.stalledWrite());
    // Beyond the limit there is room to be told of it, and to cancel a query.
    if (links.size() >= 2L * options.connections() + 1) {
      link.close();
      return;
    }
    link.limit(options.loginTime());
    try {
      Thread thread = threads.unstarted(() -> serve(socket, link));
      links.put(link, thread);
      thread.start();
    } catch (OutOfMemoryError noThread) {
      links.remove(link);
      link.close();
      throw noThread;
    }
  }

  private void serve(Socket socket, ClientLink link) {
    Replies replies = new Replies(link);
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      try {
        switch (new Handshake(options, replies).run()) {
          case Handshake.Cancel request -> cancel(request);
          case Handshake.Work work -> work(work, replies);
        }
      } catch (SqlStateException refusal) {
        replies.error(refusal, true);
        replies.flush();
        link.finish();
      }
    } catch (IOException _) {
      // The client has left, has stalled, or does not speak TLS. Its queries say so in the history.
    } finally {
      link.close();
      links.remove(link);
    }
  }

  private void cancel(Handshake.Cancel request) {
    Entered target = sessions.get(request.process());
    if (target != null && target.secret() == request.secret()) {
      target.session().cancel();
    }
  }

  private void work(Handshake.Work work, Replies replies) throws IOException {
    if (!places.tryAcquire()) {
      throw SqlState.TOO_MANY_CONNECTIONS.error(
          "There are %d connections already (isinglass.limits.pg-connections)"
              .formatted(options.connections()));
    }
    int process = processes.incrementAndGet() & Integer.MAX_VALUE;
    try {
      replies.authenticated();
      Entered entered =
          new Entered(
              new ClientSession(host, work.login(), process, work.settings(), replies),
              secrets.nextInt());
      sessions.put(process, entered);
      replies.cancelKey(process, entered.secret());
      replies.link().limit(null);
      entered.session().run();
    } finally {
      sessions.remove(process);
      places.release();
    }
  }
}
