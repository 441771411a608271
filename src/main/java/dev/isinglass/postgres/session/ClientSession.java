package dev.isinglass.postgres.session;

import dev.isinglass.engine.QueryLimits;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.command.CommandParser;
import dev.isinglass.postgres.type.FormatCodes;
import dev.isinglass.postgres.type.RowEncoder;
import dev.isinglass.postgres.wire.FrontendMessage;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.postgres.wire.SqlStateException;
import dev.isinglass.sql.SqlLimits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Answers the messages of one client that has logged in, until it leaves.
public final class ClientSession {
  private static final System.Logger LOG = System.getLogger(ClientSession.class.getName());

  private final SessionHost host;
  private final Replies replies;
  private final SessionSettings settings;
  private final HeldBytes heap;
  private final Holdings holdings;
  private final TransactionBlock transaction;
  private final SessionQueries queries;
  private final PortalRunner runner;
  private final ExtendedProtocol extended;
  private @Nullable FrontendMessage peeked;

  /// After an error in the extended protocol, all is ignored up to the next Sync.
  private boolean skipping;

  /// Begins a session.
  ///
  /// @param requested the settings of the start-up message
  /// @throws SqlStateException if one of them cannot be met
  public ClientSession(
      SessionHost host, Login login, int process, Map<String, String> requested, Replies replies) {
    QueryLimits limits = host.engine().limits();
    this.host = host;
    this.replies = replies;
    settings = new SessionSettings(login, replies);
    settings.begin(requested);
    heap = new HeldBytes(host.bytesLeft());
    holdings = new Holdings(host.limits(), heap);
    transaction = new TransactionBlock(settings, holdings, replies);
    queries = new SessionQueries(host, login, process, settings, replies);
    runner = new PortalRunner(queries, settings, holdings, transaction, replies, limits.running());
    extended =
        new ExtendedProtocol(
            queries, holdings, runner, transaction, replies, limits.sql(), this::peek);
  }

  /// Returns when the client says that it is done. However it ends, so do its queries.
  ///
  /// @throws SqlStateException if the client breaks the protocol
  public void run() throws IOException {
    try {
      ready();
      for (FrontendMessage message = read(); message.type() != 'X'; message = read()) {
        answer(message);
        heap.remove(message.size());
        if (replies.buffer().isFull()) {
          replies.flush();
        }
      }
    } finally {
      holdings.closePortals(_ -> true);
      heap.clear();
    }
  }

  /// Stops the statement that is running, from any thread.
  public void cancel() {
    queries.cancel();
  }

  static List<ClientCommand> parse(String text, SqlLimits limits) {
    try {
      return CommandParser.parse(text, limits);
    } catch (IsinglassException failure) {
      throw SqlStateException.of(failure, text, 0);
    }
  }

  private void answer(FrontendMessage message) throws IOException {
    char type = message.type();
    if ("QPBDECHSF".indexOf(type) < 0) {
      throw SqlState.PROTOCOL_VIOLATION.error("No message has the type " + (int) type);
    }
    skipping &= type != 'S';
    if (skipping) {
      return;
    }
    boolean endsExchange = type == 'Q' || type == 'S' || type == 'F';
    try {
      switch (type) {
        case 'Q' -> simpleQuery(message);
        case 'P' -> extended.parse(message);
        case 'B' -> extended.bind(message);
        case 'D' -> extended.describe(message);
        case 'E' -> extended.execute(message);
        case 'C' -> extended.close(message);
        case 'H' -> replies.flush();
        case 'F' -> throw SqlState.FEATURE_NOT_SUPPORTED.error("Call functions with SELECT");
        default -> message.end();
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError thrown) {
      refuse(thrown);
      skipping = !endsExchange;
    }
    if (endsExchange) {
      ready();
    }
  }

  private void refuse(Throwable thrown) throws IOException {
    SqlStateException failure = SqlStateException.of(thrown);
    if (failure.isFatal()) {
      throw failure;
    }
    if (failure.state() == SqlState.INTERNAL_ERROR && !(thrown instanceof SqlStateException)) {
      LOG.log(System.Logger.Level.ERROR, "A PostgreSQL session failed", thrown);
    }
    transaction.fail();
    replies.error(failure, false);
    replies.flush();
  }

  private void simpleQuery(FrontendMessage message) throws IOException {
    String text = message.text();
    message.end();
    holdings.closeStatement("");
    holdings.closePortal("");
    List<ClientCommand> commands = parse(text, host.engine().limits().sql());
    for (ClientCommand command : commands) {
      if (commands.size() == 1) {
        transaction.checkOutlasts(command);
      }
      try (Portal portal = Portal.of(command, formats(command))) {
        runner
            .columns(portal)
            .ifPresent(columns -> RowEncoder.describe(columns, portal.formats, replies.buffer()));
        runner.execute(portal, Long.MAX_VALUE);
      }
      if (replies.buffer().isFull()) {
        replies.flush();
      }
    }
  }

  /// In a simple query, only the rows of a binary cursor are binary.
  private FormatCodes formats(ClientCommand command) {
    transaction.checkAllows(command);
    return command instanceof ClientCommand.Fetch fetch
        ? holdings.portal(fetch.name()).formats
        : FormatCodes.TEXT;
  }

  private void ready() throws IOException {
    queries.rest();
    transaction.endImplicit();
    settings.report();
    replies.ready(transaction.status());
    replies.flush();
  }

  private FrontendMessage read() throws IOException {
    FrontendMessage message = peek();
    peeked = null;
    return message;
  }

  private FrontendMessage peek() throws IOException {
    if (peeked == null) {
      peeked = replies.link().read(host.limits().messageBytes(), heap::add);
    }
    return peeked.again();
  }
}
