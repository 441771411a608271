package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.BoundsRule;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Interval rules for tests and choices, in three-valued logic.
final class LogicRanges {
  private LogicRanges() {}

  static Interval isTrue(Interval x) {
    return Interval.ofBoolean(x.mayBeTrue(), x.mayBeFalse() || x.mayBeNull(), false);
  }

  static Interval notDistinct(Interval a, Interval b) {
    boolean same =
        a.equals(b) && ((a.isPoint() && a.equals(a.values())) || !Intervals.mayBeNonNull(a));
    return Interval.ofBoolean(a.intersect(b).isPresent(), !same, false);
  }

  static @Nullable BoundsRule in(Expr.Call call) {
    DataType type = call.args().getFirst().type();
    SqlType order = Intervals.sqlType(type).orElse(null);
    if (order == null) {
      return null;
    }
    List<Object> items = new ArrayList<>();
    boolean nullItem = false;
    for (Expr item : call.args().subList(1, call.args().size())) {
      if (!(item instanceof Expr.Literal literal)) {
        return null;
      } else if (literal.value() == null) {
        nullItem = true;
      } else {
        items.add(literal.value());
      }
    }
    // A NaN sorts last, where no range reaches it.
    items.sort(order::compare);
    boolean missIsNull = nullItem;
    return args -> {
      Interval x = args[0];
      boolean hit = x.hasValues() && holdsAny(x, items, order);
      boolean miss = x.mayBeNaN() || (x.hasValues() && !(hit && x.isPoint()));
      return Interval.ofBoolean(hit, miss && !missIsNull, x.mayBeNull() || (miss && missIsNull));
    };
  }

  /// `CASE`, over `(when, then, …, else)`.
  static Interval choice(Interval[] args, DataType type) {
    Interval result = Intervals.empty(type);
    for (int when = 0; when + 1 < args.length; when += 2) {
      Verdict verdict = Verdict.of(args[when]);
      if (verdict != Verdict.NEVER) {
        result = union(result, args[when + 1]);
      }
      if (verdict == Verdict.ALWAYS) {
        return result;
      }
    }
    return union(result, args[args.length - 1]);
  }

  static Interval coalesce(Interval[] args, DataType type) {
    Interval result = Intervals.empty(type);
    for (Interval arg : args) {
      result = union(result, arg);
      if (!arg.mayBeNull()) {
        return result.withNull(false);
      }
    }
    return result;
  }

  /// `GREATEST` or `LEAST`: one of the arguments, and beyond each that is sure to have a value.
  static Interval extreme(Interval[] args, DataType type, boolean greatest) {
    Interval any = anyOf(args, type);
    Interval result = any;
    for (Interval arg : args) {
      // NaN is the largest float, so an argument that may be NaN caps nothing.
      if (Intervals.isOrdered(type)
          && arg.hasValues()
          && !arg.mayBeNull()
          && (greatest || !arg.mayBeNaN())) {
        result =
            Intervals.intersection(
                result,
                Interval.of(any.type(), greatest ? arg.low() : null, greatest ? null : arg.high()));
      }
    }
    return Intervals.withFlagsOf(result, any);
  }

  /// One of the arguments, and NULL only if all of them are.
  private static Interval anyOf(Interval[] args, DataType type) {
    Interval result = Intervals.empty(type);
    boolean allNull = true;
    for (Interval arg : args) {
      result = union(result, arg);
      allNull &= arg.mayBeNull();
    }
    return result.withNull(allNull);
  }

  /// As `hull`, but `more` may be a bare NULL, which has no type.
  private static Interval union(Interval x, Interval more) {
    return Intervals.mayBeNonNull(more) ? x.hull(more) : Intervals.orNull(x, more.mayBeNull());
  }

  private static boolean holdsAny(Interval x, List<Object> sorted, SqlType order) {
    Object low = x.low();
    Object high = x.high();
    int found = low == null ? 0 : Collections.binarySearch(sorted, low, order::compare);
    int first = found < 0 ? ~found : found;
    return first < sorted.size() && (high == null || order.compare(sorted.get(first), high) <= 0);
  }
}
