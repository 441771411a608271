package dev.isinglass.postgres.command;

import dev.isinglass.postgres.type.CopyFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One statement, as a PostgreSQL client may send it. Names are in lower case unless quoted.
public sealed interface ClientCommand {
  /// Nothing but blanks and comments.
  record Empty() implements ClientCommand {}

  /// What the engine runs, or refuses.
  ///
  /// @param offset how many characters the client's message has before it
  /// @param defines the verb, if it defines something and so gives no rows
  record Sql(String text, int offset, int parameters, @Nullable String defines)
      implements ClientCommand {}

  /// BEGIN and START TRANSACTION.
  record Begin(String tag, Map<String, String> settings) implements ClientCommand {}

  record Commit() implements ClientCommand {}

  record Rollback() implements ClientCommand {}

  record Savepoint(String name) implements ClientCommand {}

  record Release(String name) implements ClientCommand {}

  record RollbackTo(String name) implements ClientCommand {}

  /// SET, in all its forms.
  ///
  /// @param local whether the values last only to the transaction's end
  record Assign(Map<String, String> settings, boolean local) implements ClientCommand {}

  /// RESET and `SET … TO DEFAULT`, as the tag says. Here and below, no name stands for ALL.
  record Reset(String tag, @Nullable String name, boolean local) implements ClientCommand {}

  record Show(@Nullable String name) implements ClientCommand {}

  record Deallocate(@Nullable String name) implements ClientCommand {}

  record Close(@Nullable String name) implements ClientCommand {}

  record DiscardAll() implements ClientCommand {}

  /// What connection pools send to undo things that cannot be done here, such as UNLISTEN.
  record Harmless(String tag) implements ClientCommand {}

  record Declare(String name, boolean binary, boolean hold, Sql query) implements ClientCommand {}

  /// COPY TO STDOUT.
  record Copy(Sql query, CopyFormat format) implements ClientCommand {}

  /// FETCH, or MOVE, which passes over the rows.
  record Fetch(String name, long count, boolean move) implements ClientCommand {
    public static final long ALL = Long.MAX_VALUE;
  }

  /// How many values it needs bound.
  default int parameters() {
    return this instanceof Declare declare ? declare.query().parameters() : 0;
  }
}
