package dev.isinglass.expr.time;

import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.function.Errors;
import java.time.LocalDateTime;

/// The fields of PostgreSQL's `age`: the calendar distance between two times.
final class Ages {
  private Ages() {}

  /// A day that is borrowed comes from the earlier time's month.
  static long field(TimeField field, LocalDateTime later, LocalDateTime earlier) {
    if (later.isBefore(earlier)) {
      return -field(field, earlier, later);
    }
    long nanos = later.toLocalTime().toNanoOfDay() - earlier.toLocalTime().toNanoOfDay();
    long days = later.getDayOfMonth() - earlier.getDayOfMonth() - (nanos < 0 ? 1L : 0L);
    long months =
        12L * (later.getYear() - earlier.getYear())
            + (later.getMonthValue() - earlier.getMonthValue())
            - (days < 0 ? 1 : 0);
    long clock = Math.floorMod(nanos, TimeField.DAY.nanos());
    return switch (field) {
      case YEAR -> months / 12;
      case MONTH -> months % 12;
      case DAY -> days < 0 ? days + earlier.toLocalDate().lengthOfMonth() : days;
      case HOUR -> clock / TimeField.HOUR.nanos();
      case MINUTE -> clock / TimeField.MINUTE.nanos() % 60;
      default -> throw Errors.badValue("An age has the fields year, month, day, hour and minute");
    };
  }
}
