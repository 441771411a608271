package dev.isinglass.engine;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/// Takes a query's result on the thread that runs it. Blocking here is the back-pressure; throwing
/// fails the query, and an `IOException`, the mark of a client that has gone, cancels it.
public interface ResultSink {
  /// Comes before [#start], with each column's metadata: `units`, `long_name`, `standard_name` and
  /// what GeoParquet says, where the column holds a table's values unchanged.
  default void describe(List<Map<String, String>> metadata) {}

  default void start(Schema schema) throws IOException {}

  /// Takes some rows, capped by bytes as well as by number. The batch is on loan until this
  /// returns.
  void write(Batch batch) throws IOException;

  /// Asks the sink to forget all that it was given, because a file has changed and the query could
  /// run again. If it agrees, the calls begin anew, perhaps with other columns.
  default boolean retract() {
    return false;
  }

  /// Follows the last batch, while the query can still fail: the place to write rows held back.
  default void finish() throws IOException {}
}
