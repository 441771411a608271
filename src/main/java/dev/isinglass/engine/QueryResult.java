package dev.isinglass.engine;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.report.QueryReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A whole result, boxed: for embedding and for tests, not for large results.
public record QueryResult(Schema schema, List<List<@Nullable Object>> rows, QueryReport report) {
  /// Runs a query to its end.
  public static QueryResult of(Query query) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    var sink =
        new ResultSink() {
          Schema schema = Schema.of();

          @Override
          public void start(Schema columns) {
            schema = columns;
          }

          @Override
          public boolean retract() {
            rows.clear();
            return true;
          }

          @Override
          public void write(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
              List<@Nullable Object> values = new ArrayList<>(schema.size());
              for (int column = 0; column < schema.size(); column++) {
                values.add(Values.get(batch.column(column), row));
              }
              rows.add(values);
            }
          }
        };
    query.run(sink);
    return new QueryResult(sink.schema, rows, query.report());
  }
}
