package dev.isinglass.expr.nested;

import dev.isinglass.column.Order;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.RowArguments;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `generate_series`, as the list of its rows.
final class Series {
  private Series() {}

  /// Each value is the one before plus the step, as in PostgreSQL: months from 31 January stay on
  /// the day to which February cut them.
  static List<Object> of(RowArguments args) {
    Object step = args.count() == 3 ? args.get(2) : (Object) 1L;
    int direction = direction(step);
    if (direction == 0) {
      throw Errors.badValue("The step of generate_series cannot be zero");
    }
    List<Object> values = new ArrayList<>();
    for (Object value = args.get(0);
        value != null && Integer.signum(Order.compareBoxed(value, args.get(1))) != direction;
        value = next(value, step)) {
      HeapUse.checkElements(values.size() + 1L);
      values.add(value);
    }
    return values;
  }

  private static int direction(Object step) {
    return switch (step) {
      case Long whole -> Long.signum(whole);
      case BigDecimal decimal -> decimal.signum();
      case Period period -> Long.signum(period.toTotalMonths());
      default -> Integer.signum(((Duration) step).compareTo(Duration.ZERO));
    };
  }

  /// Null beyond the range of the type, where no series can end.
  private static @Nullable Object next(Object value, Object step) {
    try {
      return switch (value) {
        case Long whole -> Math.addExact(whole, (Long) step);
        case BigDecimal decimal ->
            decimal.add(step instanceof BigDecimal given ? given : BigDecimal.ONE);
        case Instant instant ->
            instant.atOffset(ZoneOffset.UTC).plus((TemporalAmount) step).toInstant();
        default -> ((LocalDateTime) value).plus((TemporalAmount) step);
      };
    } catch (ArithmeticException | DateTimeException beyond) {
      return null;
    }
  }
}
