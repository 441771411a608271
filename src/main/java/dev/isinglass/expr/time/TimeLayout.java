package dev.isinglass.expr.time;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.function.RowKernel;
import dev.isinglass.expr.function.RowOutput;
import dev.isinglass.expr.time.TimeFormat.Field;
import dev.isinglass.expr.time.TimeFormat.Part;
import dev.isinglass.expr.time.TimeFormat.Plain;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A format in which every digit has its place, such as `YYYY-MM-DD HH24:MI`. It reads the texts
/// that have exactly that shape and name a real time, and leaves all others to a lenient reader.
public final class TimeLayout {
  private static final List<TimePattern> FIELDS =
      List.of(
          TimePattern.YYYY,
          TimePattern.MM,
          TimePattern.DD,
          TimePattern.HH24,
          TimePattern.MI,
          TimePattern.SS,
          TimePattern.FF9);
  private static final int FRACTION = 6;
  private static final int LONGEST = 64;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final int DATE_LENGTH = 10;

  /// ISO 8601 by its length, with a space and with a `T` after the date.
  private static final @Nullable TimeLayout[] SPACED = standard(" ");

  private static final @Nullable TimeLayout[] LETTERED = standard("\"T\"");

  /// The text with a 0 for each digit.
  private final long[] shape = new long[LONGEST / 8];

  /// Added to a byte's difference from the shape, this sets the high bit unless the byte fits.
  private final long[] slack = new long[LONGEST / 8];

  private final int[] places = new int[FIELDS.size()];
  private final int[] widths = new int[FIELDS.size()];
  private int length;
  private int nanosPerDigit;

  private TimeLayout() {}

  /// Null if the format has no fixed shape.
  static @Nullable TimeLayout of(TimeFormat format) {
    TimeLayout layout = new TimeLayout();
    return format.parts().stream().allMatch(layout::add) && layout.widths[0] > 0 ? layout : null;
  }

  /// The common rows of a cast from text to a date or a timestamp.
  public static RowKernel cast(DataType type) {
    return (args, out) -> {
      Buffer text = args.bytes(0);
      int start = args.start(0);
      int length = args.end(0) - start;
      boolean timed = length > DATE_LENGTH + 1;
      length -= timed && text.getByte(start + length - 1L) == 'Z' ? 1 : 0;
      var layouts = timed && text.getByte((long) start + DATE_LENGTH) == 'T' ? LETTERED : SPACED;
      TimeLayout layout = length < LONGEST ? layouts[length] : null;
      if (layout != null) {
        layout.read(text, start, start + length, type, out);
      }
    };
  }

  /// Gives `out` the value as the type stores it, or nothing.
  void read(Buffer text, int start, int end, DataType type, RowOutput out) {
    if (end - start != length || !fits(text, start)) {
      return;
    }
    int year = number(text, start, 0, 1);
    int month = number(text, start, 1, 1);
    int day = number(text, start, 2, 1);
    int hour = number(text, start, 3, 0);
    int minute = number(text, start, 4, 0);
    int second = number(text, start, 5, 0);
    if (month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 59) {
      return;
    }
    if (day > 28 && day > Month.of(month).length(Year.isLeap(year))) {
      return;
    }
    long days = LocalDate.of(year, month, day).toEpochDay();
    long seconds = days * TimeArithmetic.SECONDS_PER_DAY + hour * 3600L + minute * 60L + second;
    long nanos = (long) number(text, start, FRACTION, 0) * nanosPerDigit;
    if (type.kind() == Kind.DATE) {
      out.integer(days);
    } else if (type.precision() == 6) {
      out.integer(seconds * 1_000_000 + nanos / 1000);
    } else if (Math.abs(seconds) < Long.MAX_VALUE / 1_000_000_000) {
      out.integer(seconds * 1_000_000_000 + nanos);
    }
  }

  private boolean fits(Buffer text, int start) {
    long faults = 0;
    for (int word = 0; 8 * word < length; word++) {
      long difference = Bytes.head(text, start + 8L * word, length - 8 * word) ^ shape[word];
      faults |= difference | (difference + slack[word]);
    }
    return (faults & HIGH_BITS) == 0;
  }

  private int number(Buffer text, int start, int field, int absent) {
    int width = widths[field];
    long at = (long) start + places[field];
    if (width == 2) {
      int pair = text.getIntAt(at);
      return (pair & 0xF) * 10 + (pair >>> 8 & 0xF);
    }
    int value = 0;
    for (int digit = 0; digit < width; digit++) {
      value = value * 10 + (text.getByte(at + digit) & 0xF);
    }
    return width == 0 ? absent : value;
  }

  private boolean add(Part part) {
    return switch (part) {
      case Plain(char character) ->
          character < 0x80 && !Character.isDigit(character) && add(character, 0);
      case Field(TimePattern pattern, List<String> _, boolean _, String suffix) -> {
        int field = pattern.isFraction() ? FRACTION : FIELDS.indexOf(pattern);
        if (field < 0 || widths[field] > 0 || !suffix.isEmpty()) {
          yield false;
        }
        places[field] = length;
        widths[field] = pattern.width;
        if (field == FRACTION) {
          nanosPerDigit = Math.powExact(10, TimePattern.FF9.width - pattern.width);
        }
        boolean fits = true;
        for (int digit = 0; digit < pattern.width; digit++) {
          fits &= add('0', 9);
        }
        yield fits;
      }
    };
  }

  private boolean add(char least, int range) {
    // The lenient reader strips the text first, and so counts leading blanks differently.
    if (length == LONGEST || (length == 0 && least <= ' ')) {
      return false;
    }
    shape[length / 8] |= (long) least << (8 * (length % 8));
    slack[length / 8] |= (0x7FL - range) << (8 * (length % 8));
    length++;
    return true;
  }

  private static @Nullable TimeLayout[] standard(String separator) {
    @Nullable TimeLayout[] layouts = new TimeLayout[LONGEST];
    String minutes = "YYYY-MM-DD" + separator + "HH24:MI";
    for (int digits = -2; digits <= TimePattern.FF9.width; digits++) {
      String format =
          switch (digits) {
            case -2 -> "YYYY-MM-DD";
            case -1 -> minutes;
            case 0 -> minutes + ":SS";
            default -> minutes + ":SS.FF" + digits;
          };
      TimeLayout layout = Objects.requireNonNull(of(new TimeFormat(format)));
      layouts[layout.length] = layout;
    }
    return layouts;
  }
}
