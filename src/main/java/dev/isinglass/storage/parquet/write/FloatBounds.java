package dev.isinglass.storage.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/// The bounds of a page of floats, which leave NaN out and count it instead.
final class FloatBounds {
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;
  private long nans;

  void add(double value) {
    if (Double.isNaN(value)) {
      nans++;
    } else {
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
  }

  long nans() {
    return nans;
  }

  /// A bound of zero covers both zeros, as the format asks.
  Statistics<?> toStatistics(PrimitiveType type, long nulls) {
    Statistics<?> statistics = Statistics.createStats(type);
    statistics.incrementNumNulls(nulls);
    if (min <= max) {
      for (double bound : new double[] {min == 0 ? -0.0 : min, max == 0 ? 0.0 : max}) {
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT) {
          statistics.updateStats((float) bound);
        } else {
          statistics.updateStats(bound);
        }
      }
    }
    return statistics;
  }
}
