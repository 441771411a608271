package dev.isinglass.bench;

import dev.isinglass.testing.Answers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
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
        keep(batch);
        long[] hashes = new long[batch.getRowCount()];
        for (FieldVector column : batch.getFieldVectors()) {
          boolean first = column.equals(batch.getVector(0));
          for (int row = 0; row < hashes.length; row++) {
            long bits = bits(column, row);
            hashes[row] = mix(hashes[row] + bits);
            order = first ? mix(order + bits) : order;
          }
        }
        cells += LongStream.of(hashes).sum();
        rows += hashes.length;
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

  private void keep(VectorSchemaRoot batch) {
    for (int row = 0; row < batch.getRowCount() && firstRows.size() < LARGEST_KEPT; row++) {
      List<Object> values = new ArrayList<>();
      for (FieldVector column : batch.getFieldVectors()) {
        Object value = column.getObject(row);
        values.add(value instanceof Number || value == null ? value : value.toString());
      }
      firstRows.add(values);
    }
  }

  private static long bits(FieldVector column, int row) {
    if (column.isNull(row)) {
      return 0;
    }
    return switch (column) {
      case Float8Vector reals -> Double.doubleToLongBits(reals.get(row));
      case BaseIntVector integers -> integers.getValueAsLong(row);
      case DecimalVector decimals -> decimals.getObject(row).unscaledValue().longValue();
      case TimeStampVector times -> times.get(row);
      case VariableWidthFieldVector text -> Arrays.hashCode(text.get(row));
      default -> column.getObject(row).toString().hashCode();
    };
  }

  private static long mix(long bits) {
    return (bits ^ bits >>> 29) * 0xBF58476D1CE4E5B9L + 1;
  }
}
