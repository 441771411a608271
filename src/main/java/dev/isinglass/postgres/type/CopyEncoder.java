package dev.isinglass.postgres.type;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.ValueText;
import dev.isinglass.postgres.wire.BackendBuffer;
import java.util.List;

/// Writes the messages of one `COPY … TO STDOUT`. Its values are spelt as a query's are.
public final class CopyEncoder {
  private static final String CONTROLS = "\b\t\n\013\f\r";
  private static final String CONTROL_LETTERS = "btnvfr";

  private final Schema schema;
  private final CopyFormat format;
  private final boolean binary;
  private final char delimiter;
  private boolean signed;
  private long guardedCells;

  public CopyEncoder(Schema schema, CopyFormat format) {
    RowEncoder.check(schema, FormatCodes.TEXT);
    this.schema = schema;
    this.format = format;
    this.binary = format.style() == CopyFormat.Style.BINARY;
    this.delimiter = format.delimiter().charAt(0);
  }

  /// Writes the CopyOutResponse, and the header if there is one.
  public void start(BackendBuffer out) {
    int code = binary ? 1 : 0;
    out.begin('H').put(code).int16(schema.size());
    schema.fields().forEach(_ -> out.int16(code));
    out.end();
    if (format.header()) {
      List<String> names = schema.names().stream().map(name -> cell(name, true)).toList();
      out.begin('d').utf8(String.join(format.delimiter(), names)).put('\n').end();
    }
  }

  /// What writes each row.
  ///
  /// @param memory holds the elements of one array at a time
  public RowWriter rows(Memory memory) {
    CellWriter[] writers =
        RowEncoder.writers(schema, binary ? FormatCodes.BINARY : FormatCodes.TEXT, memory);
    return binary
        ? (columns, row, out) -> RowEncoder.writeSized(writers, columns, row, beginBinary(out))
        : (columns, row, out) -> line(writers, columns, row, out);
  }

  /// Says that all the rows have been written.
  public void finish(BackendBuffer out) {
    if (binary) {
      beginBinary(out).int16(-1).end();
    }
    out.begin('c').end();
  }

  /// How many cells have got an apostrophe.
  public long guardedCells() {
    return guardedCells;
  }

  /// Clients expect the format's signature in one message with the first row.
  private BackendBuffer beginBinary(BackendBuffer out) {
    out.begin('d');
    if (!signed) {
      signed = true;
      out.utf8("PGCOPY\n").put(0xff).text("\r\n").int32(0).int32(0);
    }
    return out;
  }

  private void line(CellWriter[] writers, Vector[] columns, int row, BackendBuffer out) {
    out.begin('d');
    for (int column = 0; column < writers.length; column++) {
      if (column > 0) {
        out.put(delimiter);
      }
      if (columns[column].isNull(row)) {
        out.utf8(format.nullText());
      } else {
        int start = out.position();
        writers[column].write(columns[column], row, out);
        out.utf8(cell(out.takeBack(start), schema.type(column).kind() == Kind.VARCHAR));
      }
    }
    out.put('\n').end();
  }

  private String cell(String value, boolean isText) {
    if (format.style() == CopyFormat.Style.TEXT) {
      return escaped(value);
    }
    if (isText && format.formulaGuard() && ValueText.isFormula(value)) {
      guardedCells++;
      return quoted("'" + value);
    }
    return quoted(value);
  }

  /// A line of `\.` would end the data, and some spreadsheets split at semicolons and tabs too.
  private String quoted(String value) {
    boolean plain = !value.equals(format.nullText()) && !value.equals("\\.");
    for (int at = 0; plain && at < value.length(); at++) {
      plain = value.charAt(at) != delimiter && "\"\r\n;\t".indexOf(value.charAt(at)) < 0;
    }
    return plain ? value : '"' + value.replace("\"", "\"\"") + '"';
  }

  private String escaped(String value) {
    StringBuilder text = new StringBuilder(value.length());
    for (int at = 0; at < value.length(); at++) {
      char next = value.charAt(at);
      int control = next < ' ' ? CONTROLS.indexOf(next) : -1;
      if (control >= 0) {
        text.append('\\').append(CONTROL_LETTERS.charAt(control));
      } else if (next == 0) {
        text.append("\\000");
      } else {
        text.append(next == '\\' || next == delimiter ? "\\" : "").append(next);
      }
    }
    return text.toString();
  }
}
