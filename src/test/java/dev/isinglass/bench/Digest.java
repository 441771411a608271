package dev.isinglass.bench;

import dev.isinglass.testing.Answers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/// What two engines' answers are compared by: every cell of every row, in any order, and, if the
/// query is sorted by its first column, the order of that column.
final class Digest {
  private static final int LARGEST_KEPT = 20_000;

  private final List<List<Object>> firstRows = new ArrayList<>();
  private long rows;
  private long cells;
  private long order;

  /// A small result is compared cell by cell, floats to nine digits; a large one must match
  /// exactly.
  Digest(Contender contender, String sql) throws Exception {
    try (ArrowReader result = contender.query(sql)) {
      while (result.loadNextBatch()) {
        VectorSchemaRoot batch = result.getVectorSchemaRoot();
        for (int row = 0; row < batch.getRowCount(); row++) {
          add(batch.getFieldVectors(), row);
        }
      }
    }
  }

  long rows() {
    return rows;
  }

  void requireSame(Digest other, boolean sorted, String what) {
    if (rows <= LARGEST_KEPT) {
      Answers.assertSame(what, firstRows, other.firstRows, sorted);
    } else if (rows != other.rows || cells != other.cells || (sorted && order != other.order)) {
      throw new AssertionError(what + ": the answers differ");
    }
  }

  private void add(List<FieldVector> columns, int row) {
    List<Object> values = new ArrayList<>(columns.size());
    long hash = 0;
    for (FieldVector column : columns) {
      Object value = column.getObject(row);
      values.add(value instanceof Number || value == null ? value : value.toString());
      hash = mix(hash + bits(values.getLast()));
    }
    cells += hash;
    order = mix(order + bits(values.getFirst()));
    if (rows++ < LARGEST_KEPT) {
      firstRows.add(values);
    }
  }

  private static long bits(Object value) {
    return switch (value) {
      case Double real -> Double.doubleToLongBits(real);
      case BigDecimal decimal -> decimal.unscaledValue().longValue();
      case Number integer -> integer.longValue();
      case null, default -> Objects.hashCode(value);
    };
  }

  private static long mix(long bits) {
    return (bits ^ bits >>> 29) * 0xBF58476D1CE4E5B9L + 1;
  }
}
