package dev.isinglass.storage.array.table;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.RawValues;
import dev.isinglass.storage.file.MalformedFileException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Marks what is missing among stored numbers, unpacks the rest, and makes times of them.
///
/// @param missing the bits of the stored values that stand for NULL; any NaN stands for all
/// @param stored the valid stored values
/// @param unpacked the valid unpacked values
/// @param part which one of a time in a calendar that is not real
record NumberDecoder(
    String variable,
    Element element,
    List<Number> missing,
    Valid stored,
    @Nullable Packing packing,
    Valid unpacked,
    @Nullable TimeAxis time,
    Calendar.@Nullable Part part)
    implements ValueDecoder {

  /// @param single whether it is computed in 32-bit floats, as NumPy would
  record Packing(double scale, double offset, boolean single) {}

  record Valid(double low, double high) {
    static final Valid ALL = new Valid(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  /// Gives the stored numbers as they are.
  static NumberDecoder raw(String variable, Element element) {
    return new NumberDecoder(variable, element, List.of(), Valid.ALL, null, Valid.ALL, null, null);
  }

  NumberDecoder asTime(TimeAxis axis, Calendar.@Nullable Part datePart) {
    return new NumberDecoder(variable, element, missing, stored, packing, unpacked, axis, datePart);
  }

  @Override
  public DataType type() {
    if (time != null) {
      return part == null ? DataType.TIMESTAMP : DataType.INTEGER;
    }
    if (packing != null || element.family() == Element.Family.FLOAT) {
      return (packing != null ? packing.single() : element.size() < 8)
          ? DataType.REAL
          : DataType.DOUBLE;
    }
    if (element.family() == Element.Family.BOOLEAN) {
      return DataType.BOOLEAN;
    }
    return switch (element.size() * (element.family() == Element.Family.UNSIGNED ? 2 : 1)) {
      case 1 -> DataType.TINYINT;
      case 2 -> DataType.SMALLINT;
      case 4 -> DataType.INTEGER;
      case 8 -> DataType.BIGINT;
      default -> DataType.decimal(20, 0);
    };
  }

  @Override
  public void append(RawValues raw, long from, int count, Vector target, Lanes lanes) {
    lanes.ensure(count);
    long[] integers = lanes.integers;
    double[] floats = lanes.floats;
    int first = target.extend(count);
    boolean floating = element.family() == Element.Family.FLOAT;
    if (floating) {
      StoredNumbers.floats(element, raw.values(), from, count, floats);
      missing.forEach(value -> markEqual(floats, value.doubleValue(), count, target, first));
    } else {
      StoredNumbers.integers(element, raw.values(), from, count, integers);
      missing.forEach(value -> markEqual(integers, value.longValue(), count, target, first));
      if (packing != null || !stored.equals(Valid.ALL)) {
        StoredNumbers.widen(element, integers, count, floats);
      }
    }
    markOutside(floats, stored, count, target, first);
    if (packing != null) {
      unpack(packing, floats, count);
      markOutside(floats, unpacked, count, target, first);
      floating = true;
    }
    if (time != null) {
      toTimes(time, floating, lanes, count, target, first);
    }
    store(lanes, count, target, first);
  }

  private static void markEqual(long[] values, long mark, int count, Vector target, int first) {
    for (int i = 0; i < count; i++) {
      if (values[i] == mark) {
        target.setNull(first + i);
      }
    }
  }

  private static void markEqual(double[] values, double mark, int count, Vector target, int first) {
    boolean notANumber = Double.isNaN(mark);
    for (int i = 0; i < count; i++) {
      if (notANumber ? Double.isNaN(values[i]) : values[i] == mark) {
        target.setNull(first + i);
      }
    }
  }

  private static void markOutside(
      double[] values, Valid valid, int count, Vector target, int first) {
    if (!valid.equals(Valid.ALL)) {
      for (int i = 0; i < count; i++) {
        if (values[i] < valid.low() || values[i] > valid.high()) {
          target.setNull(first + i);
        }
      }
    }
  }

  private static void unpack(Packing packing, double[] values, int count) {
    double scale = packing.scale();
    double offset = packing.offset();
    if (packing.single()) {
      for (int i = 0; i < count; i++) {
        values[i] = (float) values[i] * (float) scale + (float) offset;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = values[i] * scale + offset;
      }
    }
  }

  /// NaN is no time, so it is NULL.
  private void toTimes(
      TimeAxis axis, boolean floating, Lanes lanes, int count, Vector target, int first) {
    for (int i = 0; i < count; i++) {
      if (floating && Double.isNaN(lanes.floats[i])) {
        target.setNull(first + i);
      }
      if (target.isNull(first + i)) {
        lanes.integers[i] = 0;
        continue;
      }
      try {
        if (!floating && element.family() == Element.Family.UNSIGNED && lanes.integers[i] < 0) {
          throw new ArithmeticException();
        }
        long micros = floating ? axis.micros(lanes.floats[i]) : axis.micros(lanes.integers[i]);
        lanes.integers[i] =
            part == null
                ? micros
                : axis.calendar().part(part, Math.floorDiv(micros, TimeAxis.MICROS_PER_DAY));
      } catch (ArithmeticException _) {
        throw new MalformedFileException(
            "its variable %s holds %s, which is too large for a time; decode => false reads the numbers"
                .formatted(variable, floating ? "" + lanes.floats[i] : "" + lanes.integers[i]));
      }
    }
  }

  private static void store(Lanes lanes, int count, Vector target, long first) {
    Buffer values = target.values();
    long[] integers = lanes.integers;
    double[] floats = lanes.floats;
    switch (target.layout()) {
      case BYTE -> {
        for (int i = 0; i < count; i++) {
          values.setByte(first + i, integers[i] == 0 ? 0 : 1);
        }
      }
      case INT32 -> {
        for (int i = 0; i < count; i++) {
          values.setInt(first + i, (int) integers[i]);
        }
      }
      case INT64 ->
          MemorySegment.copy(
              integers, 0, values.segment(), ValueLayout.JAVA_LONG_UNALIGNED, 8 * first, count);
      case FLOAT32 -> {
        for (int i = 0; i < count; i++) {
          values.setFloat(first + i, (float) floats[i]);
        }
      }
      case FLOAT64 ->
          MemorySegment.copy(
              floats, 0, values.segment(), ValueLayout.JAVA_DOUBLE_UNALIGNED, 8 * first, count);
      default -> {
        for (int i = 0; i < count; i++) {
          values.setLong(2 * (first + i), integers[i]);
          values.setLong(2 * (first + i) + 1, 0);
        }
      }
    }
  }
}
