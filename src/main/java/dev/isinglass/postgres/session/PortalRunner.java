package dev.isinglass.postgres.session;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.postgres.catalog.SessionFacts;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.CopyEncoder;
import dev.isinglass.postgres.type.FormatCodes;
import dev.isinglass.postgres.type.RowEncoder;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.report.Warning;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Describes and runs portals, for the simple and the extended protocol alike.
final class PortalRunner {
  private final SessionQueries queries;
  private final SessionSettings settings;
  private final Holdings holdings;
  private final TransactionBlock transaction;
  private final Replies replies;

  /// With one more, a session would wait for a place that only it can free.
  private final int mostRunning;

  PortalRunner(
      SessionQueries queries,
      SessionSettings settings,
      Holdings holdings,
      TransactionBlock transaction,
      Replies replies,
      int mostRunning) {
    this.queries = queries;
    this.settings = settings;
    this.holdings = holdings;
    this.transaction = transaction;
    this.replies = replies;
    this.mostRunning = mostRunning;
  }

  /// The portal's columns, if it gives rows. A query starts to run for this.
  Optional<Schema> columns(Portal portal) throws IOException {
    transaction.checkAllows(portal.command());
    return switch (portal.command()) {
      case ClientCommand.Sql sql when sql.defines() == null ->
          Optional.of(queries.schema(running(portal)));
      case ClientCommand.Fetch fetch when !fetch.move() -> columns(cursor(fetch.name()));
      case ClientCommand.Show(String name) ->
          Optional.of(
              name == null
                  ? textColumns("name", "setting", "description")
                  : textColumns(Setting.named(name).name()));
      default -> Optional.empty();
    };
  }

  /// Sends up to `most` rows, and then says that the portal is complete or suspended.
  void execute(Portal portal, long most) throws IOException {
    transaction.checkAllows(portal.command());
    switch (portal.command()) {
      case ClientCommand.Empty _ -> replies.signal(Replies.Signal.EMPTY_QUERY);
      case ClientCommand.Sql sql when sql.defines() == null -> {
        portal.statement.checkPromise(queries.schema(running(portal)));
        long rows = take(portal, most, portal.formats);
        endRows("SELECT " + rows, rows < most);
      }
      case ClientCommand.Fetch fetch -> fetch(portal, fetch, most);
      default -> {
        if (portal.done) {
          throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error("This portal has run already");
        }
        portal.done = true;
        replies.complete(carryOut(portal));
      }
    }
  }

  /// Returns the tag.
  private String carryOut(Portal portal) throws IOException {
    return switch (portal.command()) {
      case ClientCommand.Sql sql -> define(portal, Objects.requireNonNull(sql.defines()));
      case ClientCommand.Begin(String tag, Map<String, String> modes) -> {
        transaction.begin();
        yield assign(tag, modes, true);
      }
      case ClientCommand.Commit _ -> transaction.end(true);
      case ClientCommand.Rollback _ -> transaction.end(false);
      case ClientCommand.Savepoint(String name) -> {
        transaction.savepoint(name);
        yield "SAVEPOINT";
      }
      case ClientCommand.Release(String name) -> {
        transaction.release(name);
        yield "RELEASE";
      }
      case ClientCommand.RollbackTo(String name) -> {
        transaction.rollBackTo(name);
        yield "ROLLBACK";
      }
      case ClientCommand.Assign(Map<String, String> values, boolean local) ->
          assign("SET", values, local);
      case ClientCommand.Reset(String tag, String name, boolean local) -> {
        settings.reset(name, local);
        yield tag;
      }
      case ClientCommand.Show(String name) -> show(name);
      case ClientCommand.Deallocate(String name) -> deallocate(name);
      case ClientCommand.Close(String name) -> close(name);
      case ClientCommand.DiscardAll _ -> {
        settings.reset(null, false);
        deallocate(null);
        close(null);
        yield "DISCARD ALL";
      }
      case ClientCommand.Harmless(String tag) -> tag;
      case ClientCommand.Declare declare -> declare(portal, declare);
      case ClientCommand.Copy copy -> copy(copy);
      case ClientCommand.Empty _, ClientCommand.Fetch _ -> throw new IllegalArgumentException();
    };
  }

  private String define(Portal portal, String verb) throws IOException {
    if (settings.isOn("transaction_read_only")) {
      throw SqlState.READ_ONLY_SQL_TRANSACTION.error(
          verb + " cannot run in a read-only transaction");
    }
    take(portal, Long.MAX_VALUE, null);
    transaction.noteDefinition();
    return verb;
  }

  private String assign(String tag, Map<String, String> values, boolean local) {
    values.forEach((name, value) -> settings.set(name, value, local));
    return tag;
  }

  private String show(@Nullable String name) {
    if (name != null) {
      RowEncoder.writeText(List.of(settings.get(name)), replies.buffer());
      return "SHOW";
    }
    for (SessionFacts.SettingValue it : settings.all()) {
      RowEncoder.writeText(List.of(it.name(), it.value(), it.description()), replies.buffer());
    }
    return "SHOW";
  }

  private String deallocate(@Nullable String name) {
    if (name == null) {
      holdings.closeNamedStatements();
      return "DEALLOCATE ALL";
    }
    var _ = holdings.statement(name);
    holdings.closeStatement(name);
    return "DEALLOCATE";
  }

  private String close(@Nullable String name) {
    if (name == null) {
      holdings.closePortals(_ -> true);
      return "CLOSE CURSOR ALL";
    }
    var _ = holdings.portal(name);
    holdings.closePortal(name);
    return "CLOSE CURSOR";
  }

  private String declare(Portal portal, ClientCommand.Declare declare) throws IOException {
    int bytes = portal.bytes + declare.name().length() + declare.query().text().length();
    Portal cursor =
        new Portal(
            new Prepared(declare.query(), List.of(), 0),
            portal.parameters,
            declare.binary() ? FormatCodes.BINARY : FormatCodes.TEXT,
            bytes);
    holdings.add(declare.name(), cursor);
    try {
      var _ = columns(cursor);
    } catch (RuntimeException failure) {
      holdings.closePortal(declare.name());
      throw failure;
    }
    cursor.holds = declare.hold();
    return "DECLARE CURSOR";
  }

  private String copy(ClientCommand.Copy copy) throws IOException {
    try (Portal portal = Portal.of(copy.query(), FormatCodes.TEXT)) {
      RunningQuery running = running(portal);
      CopyEncoder encoder = new CopyEncoder(queries.schema(running), copy.format());
      encoder.start(replies.buffer());
      long rows = queries.send(running, Long.MAX_VALUE, encoder::rows);
      encoder.finish(replies.buffer());
      var _ = queries.warn(running, 0);
      if (encoder.guardedCells() > 0) {
        replies.warning(
            SqlState.WARNING,
            "%s: a leading ' keeps %d of the cells from running in a spreadsheet; FORMULA_GUARD false leaves text as it is"
                .formatted(Warning.Code.FORMULAS_GUARDED, encoder.guardedCells()));
      }
      return "COPY " + rows;
    }
  }

  /// @param portal that of the FETCH, which counts the rows that it has sent so far
  private void fetch(Portal portal, ClientCommand.Fetch fetch, long most) throws IOException {
    Portal cursor = cursor(fetch.name());
    if (fetch.count() == 0 && cursor.rowsTaken > 0 && !fetch.move()) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(
          "A cursor only moves forward, so FETCH 0 cannot give its last row again");
    }
    long left = fetch.count() - portal.rowsTaken;
    long wanted = fetch.move() ? left : Math.min(left, most);
    long rows = take(cursor, wanted, fetch.move() ? null : portal.formats);
    portal.rowsTaken += rows;
    endRows((fetch.move() ? "MOVE " : "FETCH ") + rows, rows < wanted || rows == left);
  }

  private Portal cursor(String name) {
    Portal cursor = holdings.portal(name);
    if (!(cursor.command() instanceof ClientCommand.Sql sql && sql.defines() == null)) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(
          "The portal \"" + name + "\" holds no query");
    }
    return cursor;
  }

  private long take(Portal portal, long most, @Nullable FormatCodes formats) throws IOException {
    RunningQuery running = running(portal);
    Schema schema = queries.schema(running);
    long rows =
        queries.send(
            running,
            most,
            formats == null ? null : memory -> new RowEncoder(schema, formats, memory));
    portal.rowsTaken += rows;
    portal.warningsSent = queries.warn(running, portal.warningsSent);
    return rows;
  }

  private void endRows(String tag, boolean complete) {
    if (complete) {
      replies.complete(tag);
    } else {
      replies.signal(Replies.Signal.PORTAL_SUSPENDED);
    }
  }

  private RunningQuery running(Portal portal) {
    if (portal.running == null) {
      if (holdings.runningQueries() >= mostRunning) {
        throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
            "This connection's %d open cursors hold all the places for queries; close one"
                .formatted(mostRunning));
      }
      portal.running = queries.start((ClientCommand.Sql) portal.command(), portal.parameters);
    }
    return portal.running;
  }

  private static Schema textColumns(String... names) {
    return new Schema(Stream.of(names).map(name -> new Field(name, DataType.VARCHAR)).toList());
  }
}
