package dev.isinglass.postgres.type;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.column.json.JsonValues;
import dev.isinglass.expr.ValueText;
import dev.isinglass.postgres.wire.BackendBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Objects;

/// Values as PostgreSQL writes them in text, with `DateStyle` ISO and the time zone UTC.
final class TextCells {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int MICRO_DIGITS = 6;

  private TextCells() {}

  /// @param memory holds the elements of one array at a time
  static CellWriter of(DataType type, Memory memory) {
    return switch (type.kind()) {
      case NULL, BOOLEAN ->
          (column, row, out) -> out.put(column.values().getByte(row) == 0 ? 'f' : 't');
      case TINYINT, SMALLINT, INTEGER ->
          (column, row, out) -> NumberText.integer(column.values().getInt(row), out);
      case BIGINT -> (column, row, out) -> NumberText.integer(column.values().getLong(row), out);
      case REAL, DOUBLE -> new NumberText();
      case DECIMAL -> type.layout() == Layout.INT64 ? TextCells::decimal : TextCells::boxed;
      case DATE -> (column, row, out) -> era(date(column.values().getInt(row), out), out);
      case TIME -> (column, row, out) -> clock(micros(column, row), out);
      case TIMESTAMP, TIMESTAMP_TZ -> TextCells::timestamp;
      case INTERVAL -> TextCells::interval;
      case INTERVAL_MONTHS -> TextCells::boxed;
      case VARCHAR -> TextCells::bytes;
      case VARBINARY -> TextCells::hex;
      case LIST, MAP, STRUCT ->
          PgType.isArray(type) ? array(type.child(0), memory) : TextCells::json;
    };
  }

  /// A time, timestamp or interval in PostgreSQL's finest unit, rounded down.
  static long micros(Vector column, int row) {
    long stored = column.values().getLong(row);
    return column.type().unitsPerSecond() == MICROS_PER_SECOND
        ? stored
        : Math.floorDiv(stored, 1000);
  }

  static void bytes(Vector column, int row, BackendBuffer out) {
    int start = column.start(row);
    out.copy(column.text(), start, column.end(row) - start);
  }

  static void json(Vector column, int row, BackendBuffer out) {
    Values.checkBoxable(column.end(row) - column.start(row));
    try {
      out.utf8(JsonValues.text(column.type(), Items.of(column, row)));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /// Makes `elements` hold those of one list.
  static void unpack(Vector column, int row, Vector elements) {
    Items items = Items.of(column, row);
    elements.clear();
    for (int index = 0; index < items.size(); index++) {
      items.appendTo(index, elements);
    }
  }

  private static void decimal(Vector column, int row, BackendBuffer out) {
    NumberText.decimal(column.values().getLong(row), column.type().scale(), out);
  }

  private static void boxed(Vector column, int row, BackendBuffer out) {
    out.utf8(ValueText.of(Objects.requireNonNull(Values.get(column, row)), column.type()));
  }

  private static void interval(Vector column, int row, BackendBuffer out) {
    out.utf8(ValueText.of(Values.box(DataType.INTERVAL, micros(column, row)), DataType.INTERVAL));
  }

  private static void timestamp(Vector column, int row, BackendBuffer out) {
    long micros = micros(column, row);
    int year = date(Math.floorDiv(micros, PgType.MICROS_PER_DAY), out);
    clock(Math.floorMod(micros, PgType.MICROS_PER_DAY), out.put(' '));
    if (column.type().kind() == Kind.TIMESTAMP_TZ) {
      out.put('+').put('0').put('0');
    }
    era(year, out);
  }

  /// Returns the year, which is 0 for 1 BC.
  private static int date(long days, BackendBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(days);
    long negative = date.getYear() > 0 ? -date.getYear() : date.getYear() - 1L;
    out.digitsOfNegative(negative, Math.max(4, NumberText.digitCount(negative)));
    out.put('-').digitsOfNegative(-date.getMonthValue(), 2);
    out.put('-').digitsOfNegative(-date.getDayOfMonth(), 2);
    return date.getYear();
  }

  private static void era(int year, BackendBuffer out) {
    if (year <= 0) {
      out.utf8(" BC");
    }
  }

  private static void clock(long micros, BackendBuffer out) {
    long seconds = micros / MICROS_PER_SECOND;
    out.digitsOfNegative(-seconds / 3600, 2);
    out.put(':').digitsOfNegative(-seconds / 60 % 60, 2);
    out.put(':').digitsOfNegative(-seconds % 60, 2);
    long fraction = micros % MICROS_PER_SECOND;
    if (fraction != 0) {
      int digits = MICRO_DIGITS;
      for (; fraction % 10 == 0; fraction /= 10) {
        digits--;
      }
      out.put('.').digitsOfNegative(-fraction, digits);
    }
  }

  private static void hex(Vector column, int row, BackendBuffer out) {
    HexFormat hex = HexFormat.of();
    out.put('\\').put('x');
    for (int at = column.start(row), end = column.end(row); at < end; at++) {
      byte next = column.text().getByte(at);
      out.put(hex.toHighHexDigit(next)).put(hex.toLowHexDigit(next));
    }
  }

  private static CellWriter array(DataType elementType, Memory memory) {
    Vector elements = new Vector(elementType, memory);
    CellWriter plain = of(elementType, memory);
    CellWriter element =
        switch (elementType.kind()) {
          case VARCHAR -> TextCells::textElement;
          case VARBINARY -> quoted(plain, "\"\\");
          case TIMESTAMP, TIMESTAMP_TZ, INTERVAL, INTERVAL_MONTHS -> quoted(plain, "\"");
          default -> plain;
        };
    return (column, row, out) -> {
      unpack(column, row, elements);
      out.put('{');
      for (int index = 0; index < elements.size(); index++) {
        if (index > 0) {
          out.put(',');
        }
        if (elements.isNull(index)) {
          out.utf8("NULL");
        } else {
          element.write(elements, index, out);
        }
      }
      out.put('}');
    };
  }

  private static CellWriter quoted(CellWriter plain, String opening) {
    return (column, row, out) -> {
      plain.write(column, row, out.utf8(opening));
      out.put('"');
    };
  }

  private static void textElement(Vector column, int row, BackendBuffer out) {
    out.utf8(ValueText.asElement((String) Objects.requireNonNull(Values.get(column, row))));
  }
}
