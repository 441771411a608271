package dev.isinglass.postgres.session;

import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.FormatCodes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement with its values, and how far it has run. A cursor is a portal too.
final class Portal implements AutoCloseable {
  final Prepared statement;
  final List<@Nullable Object> parameters;
  final FormatCodes formats;
  final int bytes;

  /// Whether it outlives the transaction.
  boolean holds;

  /// Null until its columns or rows are first asked for.
  @Nullable RunningQuery running;

  long rowsTaken;
  int warningsSent;

  /// Whether a command other than a query has been carried out.
  boolean done;

  Portal(Prepared statement, List<@Nullable Object> parameters, FormatCodes formats, int bytes) {
    this.statement = statement;
    this.parameters = parameters;
    this.formats = formats;
    this.bytes = bytes;
  }

  static Portal of(ClientCommand command, FormatCodes formats) {
    return new Portal(new Prepared(command, List.of(), 0), List.of(), formats, 0);
  }

  ClientCommand command() {
    return statement.command;
  }

  @Override
  public void close() {
    if (running != null) {
      running.close();
    }
  }
}
