package dev.isinglass.engine;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Lets a query that failed run again into the same sink, as long as no row is past recall.
final class RepeatableSink implements ResultSink {
  private final ResultSink sink;
  private List<Map<String, String>> metadata = List.of();
  private @Nullable Schema started;
  private boolean written;
  private @Nullable IsinglassException earlier;

  RepeatableSink(ResultSink sink) {
    this.sink = sink;
  }

  /// Whether the query may run again after this failure.
  boolean rewind(IsinglassException failure) {
    earlier = failure;
    if (started != null && sink.retract()) {
      started = null;
      written = false;
    }
    return !written;
  }

  @Override
  public void describe(List<Map<String, String>> columns) {
    if (started == null) {
      metadata = columns;
      sink.describe(columns);
    } else {
      requireSame(metadata, columns);
    }
  }

  @Override
  public void start(Schema schema) throws IOException {
    if (started == null) {
      started = schema;
      sink.start(schema);
    } else {
      requireSame(started, schema);
    }
  }

  /// A sink that cannot retract has been told its columns for good.
  private void requireSame(Object told, Object now) {
    if (earlier != null && !told.equals(now)) {
      throw earlier;
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    written = true;
    sink.write(batch);
  }

  @Override
  public void finish() throws IOException {
    sink.finish();
  }
}
