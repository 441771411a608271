package dev.isinglass.http.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.report.Warning;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Writes one result to an [Outlet]: [#start], any number of [#write]s, [#endRows], then [#finish];
/// or at any point [#fail]. Each call hands all its bytes over before it returns, and only the last
/// two steps write what marks a result as whole.
public interface Encoder {
  String contentType();

  /// May come before [#start], with each column's metadata, for the formats that carry it.
  default void describe(List<Map<String, String>> metadata) {}

  void start(Schema schema) throws IOException;

  void write(Batch batch) throws IOException;

  /// Writes the rows that were held back, while the query can still be cancelled or fail.
  default void endRows() throws IOException {}

  /// What the format changed in the rows written so far.
  default Optional<Warning> warning() {
    return Optional.empty();
  }

  /// Ends the result as a whole one.
  ///
  /// @param report the query's report as JSON, for the formats that carry it
  void finish(Supplier<byte[]> report) throws IOException;

  /// Ends a result that has partly been sent, so that even a copy saved to a file does not read as
  /// whole.
  ///
  /// @param problem the error as JSON
  void fail(byte[] problem) throws IOException;
}
