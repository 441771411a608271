package dev.isinglass.expr.time;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.function.RowOutput;
import dev.isinglass.expr.time.TimeFormat.Field;
import dev.isinglass.expr.time.TimeFormat.Part;
import dev.isinglass.expr.time.TimeFormat.Plain;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes the stored times of one type by a [TimeFormat], for one worker. A run of times that the
/// format does not tell apart is written once, and copied; within a day, only the clock is
/// written again.
final class TimeWriter {
  private static final List<String> ORDINALS = List.of("TH", "ST", "ND", "RD");

  private final Field[] fields;

  /// The text before each field, and after the last.
  private final byte[][] literals;

  private final long unitsPerDay;
  private final long nanosPerUnit;

  /// The finest that the format shows, in the type's units.
  private final long grain;

  /// The fields that change within a day; null unless each has a fixed number of digits.
  private final int @Nullable [] clockFields;

  /// Where each field starts in the text that was written last.
  private final int[] places;

  private LocalDate date = LocalDate.EPOCH;
  private long day;
  private long runStart = -1;

  TimeWriter(TimeFormat format, DataType type) {
    List<Field> shown = new ArrayList<>();
    List<byte[]> between = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    long finest = TimeField.DAY.nanos();
    for (Part part : format.parts()) {
      switch (part) {
        case Plain(char character) -> literal.append(character);
        // Only a time that is known to be in UTC has a zone to name.
        case Field field
            when field.pattern() == TimePattern.TZ && type.kind() == Kind.TIMESTAMP -> {}
        case Field field -> {
          between.add(literal.toString().getBytes(StandardCharsets.UTF_8));
          literal.setLength(0);
          shown.add(field);
          finest = Math.min(finest, field.pattern().grain());
        }
      }
    }
    between.add(literal.toString().getBytes(StandardCharsets.UTF_8));
    fields = shown.toArray(Field[]::new);
    literals = between.toArray(byte[][]::new);
    unitsPerDay = TimeArithmetic.unitsPerDay(type);
    nanosPerUnit = TimeField.DAY.nanos() / unitsPerDay;
    grain = Math.max(1, finest / nanosPerUnit);
    places = new int[fields.length];
    int[] changing =
        IntStream.range(0, fields.length)
            .filter(i -> fields[i].pattern().grain() < TimeField.DAY.nanos())
            .toArray();
    clockFields = IntStream.of(changing).allMatch(i -> hasTwoDigits(fields[i])) ? changing : null;
  }

  private static boolean hasTwoDigits(Field field) {
    return field.pattern().width == 2 && field.padded() && field.suffix().isEmpty();
  }

  /// @param out whose previous row, unless it is NULL, this writer wrote, if it has written any
  void write(long time, RowOutput out) {
    long days = Math.floorDiv(time, unitsPerDay);
    long clock = time - days * unitsPerDay;
    if (days != day) {
      day = days;
      date = LocalDate.ofEpochDay(days);
    } else if (runStart >= 0 && clock >= runStart && clock < runStart + grain && out.repeat()) {
      return;
    } else if (runStart >= 0 && clockFields != null && out.repeat()) {
      runStart = clock - clock % grain;
      for (int i : clockFields) {
        out.setTwoDigits(places[i], (int) fields[i].pattern().of(date, clock * nanosPerUnit));
      }
      return;
    }
    runStart = clock - clock % grain;
    long nanos = clock * nanosPerUnit;
    out.begin();
    for (int i = 0; i < literals.length; i++) {
      if (literals[i].length > 0) {
        out.append(literals[i]);
      }
      if (i < fields.length) {
        places[i] = out.length();
        write(fields[i], fields[i].pattern().of(date, nanos), out);
      }
    }
    out.end();
  }

  private static void write(Field field, long value, RowOutput out) {
    TimePattern pattern = field.pattern();
    int width = field.padded() || pattern.isFraction() ? pattern.width : 0;
    if (!field.words().isEmpty()) {
      String word = field.words().get((int) value - 1);
      out.append(word);
      for (int length = word.length(); length < width; length++) {
        out.append(' ');
      }
      return;
    }
    long size = Math.abs(value);
    switch (pattern) {
      case TZH, OF -> out.append("+00");
      case THOUSANDS -> out.digits(value / 1000, 0).append(',').digits(size % 1000, 3);
      default -> out.digits(value, width);
    }
    if (!field.suffix().isEmpty()) {
      boolean regular = size % 100 / 10 == 1 || size % 10 > 3;
      out.append(TimeFormat.cased(ORDINALS.get(regular ? 0 : (int) (size % 10)), field.suffix()));
    }
  }
}
