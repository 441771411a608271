package dev.isinglass.storage.learned;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// Sums up the vectors of one column of one block.
final class Tally {
  private final DataType type;
  private final TextBounds text = new TextBounds();
  private final byte[] prefix = new byte[TextBounds.COMPARED];
  private long rows;
  private long nulls;
  private long nans;
  private long low = Long.MAX_VALUE;
  private long high = Long.MIN_VALUE;
  private double lowFloat = Double.POSITIVE_INFINITY;
  private double highFloat = Double.NEGATIVE_INFINITY;
  // With `low` and `high` as their upper words, the bounds of 128-bit values.
  private long lowRest = -1;
  private long highRest;
  private long dictionary;
  private final BitSet codesSeen = new BitSet();

  /// @param type one that [#hasBounds]
  Tally(DataType type) {
    this.type = type;
  }

  /// Whether an interval can state the type's bounds.
  static boolean hasBounds(DataType type) {
    Kind kind = type.kind();
    return !kind.isNested()
        && kind != Kind.NULL
        && kind != Kind.INTERVAL
        && kind != Kind.INTERVAL_MONTHS;
  }

  long rows() {
    return rows;
  }

  void add(Vector vector) {
    rows += vector.size();
    nulls += vector.nullCount();
    switch (vector.layout()) {
      case BYTE, INT32, INT64 -> addIntegers(vector);
      case FLOAT32, FLOAT64 -> addFloats(vector);
      case INT128 -> addWide(vector);
      case BYTES -> addText(vector);
    }
  }

  Summary summary() {
    long values = rows - nulls - nans;
    if (values == 0) {
      return new Summary(0, nulls, nans, null, null);
    }
    Summary words = text.take(type.kind(), nulls);
    return new Summary(
        values,
        nulls,
        nans,
        box(low, lowRest, lowFloat, words.low()),
        box(high, highRest, highFloat, words.high()));
  }

  private @Nullable Object box(long integer, long rest, double real, @Nullable Object word) {
    return switch (type.layout()) {
      case BYTE -> integer != 0;
      case INT32, INT64 -> Values.box(type, integer);
      case INT128 -> new BigDecimal(Values.wide(integer, rest), type.scale());
      case FLOAT32, FLOAT64 -> real;
      case BYTES -> word;
    };
  }

  private void addIntegers(Vector vector) {
    Buffer values = vector.values();
    int width = vector.layout().width();
    for (int row = 0; row < vector.size(); row++) {
      if (!vector.isNull(row)) {
        long value =
            width == 8
                ? values.getLong(row)
                : width == 4 ? values.getInt(row) : values.getByte(row);
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
  }

  private void addFloats(Vector vector) {
    Buffer values = vector.values();
    boolean wide = vector.layout() == Layout.FLOAT64;
    for (int row = 0; row < vector.size(); row++) {
      double value = wide ? values.getDouble(row) : values.getFloat(row);
      if ((value >= lowFloat && value <= highFloat) || vector.isNull(row)) {
        continue;
      }
      if (Double.isNaN(value)) {
        nans++;
      } else {
        lowFloat = Math.min(lowFloat, value);
        highFloat = Math.max(highFloat, value);
      }
    }
  }

  private void addWide(Vector vector) {
    for (int row = 0; row < vector.size(); row++) {
      if (vector.isNull(row)) {
        continue;
      }
      long rest = vector.values().getLong(2L * row);
      long upper = vector.values().getLong(2L * row + 1);
      if (upper < low || (upper == low && Long.compareUnsigned(rest, lowRest) < 0)) {
        low = upper;
        lowRest = rest;
      }
      if (upper > high || (upper == high && Long.compareUnsigned(rest, highRest) > 0)) {
        high = upper;
        highRest = rest;
      }
    }
  }

  private void addText(Vector vector) {
    Vector entries = vector.dictionary();
    if (entries != null && entries.identity() != dictionary) {
      dictionary = entries.identity();
      codesSeen.clear();
    }
    MemorySegment bytes = vector.text().segment();
    for (int row = 0; row < vector.size(); row++) {
      if (vector.isNull(row) || (entries != null && codesSeen.get(vector.values().getInt(row)))) {
        continue;
      }
      if (entries != null) {
        codesSeen.set(vector.values().getInt(row));
      }
      int length = Math.min(vector.end(row) - vector.start(row), prefix.length);
      MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, vector.start(row), prefix, 0, length);
      text.add(prefix, 0, length);
    }
  }
}
