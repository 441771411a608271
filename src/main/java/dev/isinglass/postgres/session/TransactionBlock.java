package dev.isinglass.postgres.session;

import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import java.util.ArrayList;
import java.util.List;

/// The transaction that clients believe they are in. There are no writes to undo, so it only ends
/// cursors, restores settings, and refuses statements after an error, as PostgreSQL does.
final class TransactionBlock {
  private static final int MOST_SAVEPOINTS = 1000;
  private static final int LONGEST_NAME = 1000;

  private record Point(String name, SessionSettings.Snapshot settings, int definitions) {}

  private final SessionSettings settings;
  private final Holdings holdings;
  private final Replies replies;

  /// The transaction's start and then its savepoints; empty outside one.
  private final List<Point> points = new ArrayList<>();

  private int definitions;
  private boolean failed;

  TransactionBlock(SessionSettings settings, Holdings holdings, Replies replies) {
    this.settings = settings;
    this.holdings = holdings;
    this.replies = replies;
  }

  /// As ReadyForQuery gives it.
  char status() {
    return failed ? 'E' : isOpen() ? 'T' : 'I';
  }

  private boolean isOpen() {
    return !points.isEmpty();
  }

  void begin() {
    if (isOpen()) {
      replies.warning(SqlState.ACTIVE_SQL_TRANSACTION, "There is already a transaction");
    } else {
      points.add(new Point("", settings.snapshot(), definitions));
    }
  }

  /// Returns the tag, which is ROLLBACK for a transaction that has failed.
  String end(boolean commit) {
    boolean commits = commit && !failed;
    if (!isOpen()) {
      replies.warning(SqlState.NO_ACTIVE_SQL_TRANSACTION, "There is no transaction");
    } else if (!commits) {
      restore(points.getFirst());
    }
    points.clear();
    failed = false;
    endImplicit();
    return commits ? "COMMIT" : "ROLLBACK";
  }

  /// Outside BEGIN and COMMIT, each simple query and each Sync ends a transaction of its own.
  void endImplicit() {
    if (!isOpen()) {
      holdings.closePortals(portal -> !portal.holds);
      settings.dropLocal();
    }
  }

  void savepoint(String name) {
    requireOpen("SAVEPOINT");
    if (points.size() > MOST_SAVEPOINTS || name.length() > LONGEST_NAME) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
          "A transaction may keep %d savepoints, with names of %d characters"
              .formatted(MOST_SAVEPOINTS, LONGEST_NAME));
    }
    points.add(new Point(name, settings.snapshot(), definitions));
  }

  void release(String name) {
    points.subList(find(name), points.size()).clear();
  }

  void rollBackTo(String name) {
    points.subList(find(name) + 1, points.size()).clear();
    restore(points.getLast());
    failed = false;
  }

  void fail() {
    failed = isOpen();
  }

  /// Refuses all but what ends a failed transaction.
  void checkAllows(ClientCommand command) {
    if (failed
        && !(command instanceof ClientCommand.Commit
            || command instanceof ClientCommand.Rollback
            || command instanceof ClientCommand.RollbackTo
            || command instanceof ClientCommand.Empty)) {
      throw SqlState.IN_FAILED_SQL_TRANSACTION.error(
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /// Refuses a cursor that would be closed as soon as it was declared.
  void checkOutlasts(ClientCommand command) {
    if (command instanceof ClientCommand.Declare declare && !declare.hold()) {
      requireOpen("A cursor without WITH HOLD");
    }
  }

  void noteDefinition() {
    definitions++;
  }

  private void requireOpen(String verb) {
    if (!isOpen()) {
      throw SqlState.NO_ACTIVE_SQL_TRANSACTION.error(verb + " can only be used after BEGIN");
    }
  }

  private void restore(Point point) {
    settings.restore(point.settings());
    if (definitions != point.definitions()) {
      replies.warning(SqlState.WARNING, "Definitions take effect at once, and are not rolled back");
    }
  }

  private int find(String name) {
    requireOpen("A savepoint");
    for (int index = points.size() - 1; index > 0; index--) {
      if (points.get(index).name().equals(name)) {
        return index;
      }
    }
    throw SqlState.INVALID_SAVEPOINT_SPECIFICATION.error(
        "savepoint \"" + name + "\" does not exist");
  }
}
