package dev.isinglass.postgres.session;

import dev.isinglass.column.Schema;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.BoundValues;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.postgres.wire.SqlState;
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

  /// The types of the columns, as the client was last told them.
  private @Nullable List<Integer> promised;

  Prepared(ClientCommand command, List<Integer> declared, int bytes) {
    this.command = command;
    this.bytes = bytes;
    this.parameterTypes = new ArrayList<>(declared);
    while (parameterTypes.size() < command.parameters()) {
      parameterTypes.add(BoundValues.UNSPECIFIED);
    }
  }

  void promise(Schema columns) {
    promised = oids(columns);
  }

  /// A client that remembers the columns would misread those of a table that has changed since.
  void checkPromise(Schema columns) {
    if (promised != null && !promised.equals(oids(columns))) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "The statement's columns have changed since it was described; prepare it again");
    }
  }

  private static List<Integer> oids(Schema columns) {
    return columns.types().stream().map(PgType::oidOf).toList();
  }
}
