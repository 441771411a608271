package dev.isinglass.expr.nested;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.NestedWriter;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.function.Errors;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Objects;

/// `generate_series`. The call only describes its list, and UNNEST steps through it, so a series of
/// any length takes a few bytes.
///
/// Each value is the one before plus the step, as in PostgreSQL: months from 31 January stay on the
/// day to which February cut them.
public abstract class Series {
  // The items of a description, each in the stored form of the element type.
  private static final int FIRST = 0;
  private static final int LAST = 1;
  private static final int STEP = 2;

  /// Present if the step counts months.
  private static final int MONTHS = 3;

  private Series() {}

  public abstract boolean hasNext();

  public abstract void appendNext(Vector out);

  /// The steps of a description.
  public static Series of(Items description, DataType element) {
    return element.layout() == Layout.INT128
        ? new Wide(description)
        : new Narrow(description, element);
  }

  /// The kernel that writes the descriptions.
  static boolean describe(Vector[] args, Vector out, int size) {
    DataType element = out.type().child(0);
    out.clear();
    NestedWriter writer = out.nested();
    for (int row = 0; row < size; row++) {
      Object step = args.length > STEP ? Values.get(args[STEP], row) : one(element);
      if (step == null || args[FIRST].isNull(row) || args[LAST].isNull(row)) {
        writer.addNull();
        continue;
      }
      DataType stepType = args.length > STEP ? args[STEP].type() : element;
      if (step instanceof BigDecimal decimal
          ? decimal.signum() == 0
          : Values.unbox(stepType, step) == 0) {
        throw Errors.badValue("The step of generate_series cannot be zero");
      }
      writer.begin();
      writer.add(args[FIRST], row);
      writer.add(args[LAST], row);
      if (step instanceof Period months) {
        writer.add(DataType.BIGINT, months.toTotalMonths());
        writer.addNull();
      } else {
        writer.add(stepType, step);
      }
      writer.endSeries();
    }
    return true;
  }

  private static Object one(DataType type) {
    return type.kind() == Kind.DECIMAL ? BigDecimal.ONE : (Object) 1L;
  }

  /// A series of values that are stored as integers of up to 64 bits.
  private static final class Narrow extends Series {
    private final long last;
    private final long step;
    private final boolean months;
    private final DataType clock;
    private long next;
    private boolean overflowed;

    Narrow(Items description, DataType element) {
      next = stored(description, FIRST, element);
      last = stored(description, LAST, element);
      step = stored(description, STEP, element);
      months = description.size() > MONTHS;
      clock = element.precision() == 9 ? DataType.TIMESTAMP_NANOS : DataType.TIMESTAMP;
    }

    private static long stored(Items description, int index, DataType element) {
      return Values.unbox(element, Objects.requireNonNull(description.get(index)));
    }

    @Override
    public boolean hasNext() {
      return !overflowed && (step > 0 ? next <= last : next >= last);
    }

    @Override
    public void appendNext(Vector out) {
      int row = out.extend(1);
      if (out.layout() == Layout.INT32) {
        out.values().setInt(row, (int) next);
      } else {
        out.values().setLong(row, next);
      }
      try {
        next =
            months
                ? Values.unbox(clock, ((LocalDateTime) Values.box(clock, next)).plusMonths(step))
                : Math.addExact(next, step);
      } catch (ArithmeticException beyond) {
        overflowed = true;
      }
    }
  }

  /// A series of 128-bit decimals.
  private static final class Wide extends Series {
    private final BigDecimal last;
    private final BigDecimal step;
    private BigDecimal next;

    Wide(Items description) {
      next = (BigDecimal) Objects.requireNonNull(description.get(FIRST));
      last = (BigDecimal) Objects.requireNonNull(description.get(LAST));
      step = (BigDecimal) Objects.requireNonNull(description.get(STEP));
    }

    @Override
    public boolean hasNext() {
      return next.compareTo(last) != step.signum();
    }

    @Override
    public void appendNext(Vector out) {
      Values.append(out, next);
      next = next.add(step);
    }
  }
}
