package dev.isinglass.postgres.session;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.BoundValues;
import dev.isinglass.postgres.type.FormatCodes;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.postgres.type.RowEncoder;
import dev.isinglass.postgres.wire.FrontendMessage;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.postgres.wire.SqlStateException;
import dev.isinglass.sql.SqlLimits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Answers Parse, Bind, Describe, Execute and Close.
///
/// @param peek gives the client's next message, and leaves it to be read
record ExtendedProtocol(
    SessionQueries queries,
    Holdings holdings,
    PortalRunner runner,
    TransactionBlock transaction,
    Replies replies,
    SqlLimits limits,
    Peek peek) {
  private static final int MOST_PARAMETERS = 0xffff;

  @FunctionalInterface
  interface Peek {
    FrontendMessage next() throws IOException;
  }

  void parse(FrontendMessage message) {
    String name = message.text();
    String text = message.text();
    List<Integer> types = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      types.add(message.int32());
    }
    message.end();
    if (name.isEmpty()) {
      // Even if its successor is refused, or a later Bind would run the wrong statement.
      holdings.closeStatement(name);
    }
    List<ClientCommand> commands = ClientSession.parse(text, limits);
    if (commands.size() > 1) {
      throw SqlState.SYNTAX_ERROR.error("A prepared statement holds one command");
    }
    ClientCommand command = commands.getFirst();
    transaction.checkAllows(command);
    if (command.parameters() > MOST_PARAMETERS) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
          "A statement may have " + MOST_PARAMETERS + " parameters");
    }
    int bytes = message.size() + Integer.BYTES * command.parameters();
    holdings.add(name, new Prepared(command, types, bytes));
    replies.signal(Replies.Signal.PARSE_COMPLETE);
  }

  void bind(FrontendMessage message) {
    String name = message.text();
    Prepared statement = holdings.statement(message.text());
    transaction.checkAllows(statement.command);
    List<@Nullable Object> values = values(statement, message);
    FormatCodes formats = FormatCodes.read(message);
    message.end();
    // It keeps its statement even when that is closed.
    holdings.add(name, new Portal(statement, values, formats, message.size() + statement.bytes));
    replies.signal(Replies.Signal.BIND_COMPLETE);
  }

  void describe(FrontendMessage message) throws IOException {
    boolean ofStatement = isStatement(message);
    String name = message.text();
    message.end();
    if (ofStatement) {
      Prepared statement = holdings.statement(name);
      transaction.checkAllows(statement.command);
      Optional<Schema> columns = columns(name, statement);
      replies.parameterTypes(statement.parameterTypes);
      describe(statement, columns, FormatCodes.TEXT);
    } else {
      Portal portal = holdings.portal(name);
      describe(portal.statement, runner.columns(portal), portal.formats);
    }
  }

  void execute(FrontendMessage message) throws IOException {
    String name = message.text();
    int most = message.int32();
    message.end();
    Portal portal = holdings.portal(name);
    transaction.checkOutlasts(portal.command());
    runner.execute(portal, most > 0 ? most : Long.MAX_VALUE);
  }

  void close(FrontendMessage message) {
    boolean ofStatement = isStatement(message);
    String name = message.text();
    message.end();
    if (ofStatement) {
      holdings.closeStatement(name);
    } else {
      holdings.closePortal(name);
    }
    replies.signal(Replies.Signal.CLOSE_COMPLETE);
  }

  private static boolean isStatement(FrontendMessage message) {
    char kind = message.letter();
    if (kind != 'S' && kind != 'P') {
      throw SqlState.PROTOCOL_VIOLATION.error("Expected S for a statement or P for a portal");
    }
    return kind == 'S';
  }

  private static List<@Nullable Object> values(Prepared statement, FrontendMessage bind) {
    FormatCodes formats = FormatCodes.read(bind);
    List<@Nullable ByteBuffer> raw = new ArrayList<>();
    for (int left = bind.count(); left > 0; left--) {
      raw.add(bind.value());
    }
    formats.checkCovers(raw.size());
    List<Integer> types = statement.parameterTypes;
    if (raw.size() != types.size()) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "The statement has %d parameters, but %d values were given"
              .formatted(types.size(), raw.size()));
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int index = 0; index < raw.size(); index++) {
      values.add(BoundValues.read(types.get(index), formats.isBinary(index), raw.get(index)));
    }
    return values;
  }

  private void describe(Prepared statement, Optional<Schema> columns, FormatCodes formats) {
    if (columns.isEmpty()) {
      replies.signal(Replies.Signal.NO_DATA);
      return;
    }
    RowEncoder.describe(columns.get(), formats, replies.buffer());
    statement.promise(columns.get());
  }

  /// Finds the columns of a statement that has no values, and gives each parameter a type.
  private Optional<Schema> columns(String name, Prepared statement) throws IOException {
    ParameterTypes met = new ParameterTypes();
    List<Expr.Literal> standIns =
        statement.parameterTypes.stream()
            .map(oid -> BoundValues.nullOf(oid).orElseGet(met::placeholder))
            .toList();
    Optional<Schema> columns =
        switch (statement.command) {
          case ClientCommand.Sql sql when sql.defines() == null ->
              Optional.of(plan(name, sql, standIns, met));
          case ClientCommand.Declare declare -> {
            var _ = plan(name, declare.query(), standIns, met);
            yield Optional.empty();
          }
          default -> runner.columns(Portal.of(statement.command, FormatCodes.TEXT));
        };
    for (int index = 0; index < standIns.size(); index++) {
      if (BoundValues.isUnspecified(statement.parameterTypes.get(index))) {
        statement.parameterTypes.set(index, PgType.oidOf(met.of(standIns.get(index))));
      }
    }
    return columns;
  }

  /// Some queries have no columns without their values, as `read_parquet($1)` has not. JDBC sends
  /// the values right behind its question, so those are used when they are there.
  private Schema plan(
      String name, ClientCommand.Sql sql, List<Expr.Literal> standIns, ParameterTypes met)
      throws IOException {
    try {
      return queries.describe(sql, standIns, met);
    } catch (SqlStateException failure) {
      if (standIns.isEmpty() || !failure.state().code().startsWith("42")) {
        throw failure;
      }
      FrontendMessage next = peek.next();
      if (next.type() == 'B') {
        var _ = next.text();
        if (next.text().equals(name)) {
          return queries.describe(sql, values(holdings.statement(name), next), met);
        }
      }
      throw failure;
    }
  }
}
