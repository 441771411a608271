package dev.isinglass.postgres.session;

import dev.isinglass.column.Schema;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.BoundValues;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.postgres.wire.SqlStateException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that a client has parsed. It holds no plan: each run plans again, with its values as
/// literals, so that they prune.
final class Prepared {
  final ClientCommand command;
  final int bytes;

  /// For each parameter, as the client gave it, or as it was told.
  List<Integer> parameterTypes;

  /// The columns, as the client was last told them.
  private @Nullable List<Column> promised;

  private record Column(String name, int oid) {}

  Prepared(ClientCommand command, List<Integer> declared, int bytes) {
    this.command = command;
    this.bytes = bytes;
    this.parameterTypes = new ArrayList<>(declared);
    while (parameterTypes.size() < command.parameters()) {
      parameterTypes.add(BoundValues.UNSPECIFIED);
    }
  }

  void promise(Schema columns) {
    promised = told(columns);
  }

  /// A client that remembers the columns would misread those of a table that has changed since.
  void checkPromise(Schema columns) {
    if (promised != null && !promised.equals(told(columns))) {
      throw SqlStateException.columnsChanged();
    }
  }

  private static List<Column> told(Schema columns) {
    return columns.fields().stream()
        .map(it -> new Column(it.name(), PgType.oidOf(it.type())))
        .toList();
  }
}
