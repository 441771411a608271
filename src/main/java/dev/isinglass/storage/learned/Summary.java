package dev.isinglass.storage.learned;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.StoredIntervals;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What one column of one block was seen to hold.
///
/// @param values the rows that are neither NULL nor NaN
/// @param low boxed, at most the least value; null if open, like `high`
public record Summary(
    long values, long nulls, long nans, @Nullable Object low, @Nullable Object high) {
  /// Roughly the heap that one takes.
  public static final int HEAP_BYTES = 128;

  /// Of all the rows of some vectors, which may be on loan.
  public static Summary of(DataType type, Stream<Vector> vectors) {
    Tally tally = new Tally(type);
    vectors.forEachOrdered(tally::add);
    return tally.summary();
  }

  public Interval interval(DataType type) {
    Interval range =
        values == 0
            ? StoredIntervals.empty(type)
            : StoredIntervals.between(type, low, high).orElseThrow();
    return range.withNull(nulls > 0).withNaN(nans > 0);
  }

  /// Of these rows and others together.
  Summary plus(Summary other, DataType type) {
    Summary bounded = values == 0 ? other : this;
    Interval hull =
        values == 0 || other.values == 0 ? null : interval(type).hull(other.interval(type));
    return new Summary(
        values + other.values,
        nulls + other.nulls,
        nans + other.nans,
        hull == null ? bounded.low : hull.low(),
        hull == null ? bounded.high : hull.high());
  }

  public void write(DataOutput out, DataType type) throws IOException {
    out.writeLong(values);
    out.writeLong(nulls);
    out.writeLong(nans);
    writeBound(out, type, low);
    writeBound(out, type, high);
  }

  public static Summary read(DataInput in, DataType type) throws IOException {
    return new Summary(
        in.readLong(), in.readLong(), in.readLong(), readBound(in, type), readBound(in, type));
  }

  private static void writeBound(DataOutput out, DataType type, @Nullable Object bound)
      throws IOException {
    out.writeBoolean(bound != null);
    switch (bound) {
      case null -> {}
      case Boolean truth -> out.writeBoolean(truth);
      case Double number -> out.writeDouble(number);
      case BigDecimal number -> out.writeUTF(number.toString());
      case String text -> out.writeUTF(text);
      case byte[] bytes -> out.writeUTF(HexFormat.of().formatHex(bytes));
      default -> out.writeLong(Values.unbox(type, bound));
    }
  }

  private static @Nullable Object readBound(DataInput in, DataType type) throws IOException {
    if (!in.readBoolean()) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> in.readBoolean();
      case REAL, DOUBLE -> in.readDouble();
      case DECIMAL -> new BigDecimal(in.readUTF());
      case VARCHAR -> in.readUTF();
      case VARBINARY -> HexFormat.of().parseHex(in.readUTF());
      default -> Values.box(type, in.readLong());
    };
  }
}
