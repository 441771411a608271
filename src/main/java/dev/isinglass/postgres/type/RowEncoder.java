package dev.isinglass.postgres.type;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;
import dev.isinglass.postgres.wire.SqlState;
import java.util.Arrays;
import java.util.List;

/// Writes a result's rows as DataRow messages, straight from its vectors.
public final class RowEncoder implements RowWriter {
  private static final int MOST_COLUMNS = Short.MAX_VALUE;

  private final CellWriter[] writers;

  public RowEncoder(Schema schema, FormatCodes formats, Memory memory) {
    check(schema, formats);
    writers = writers(schema, formats, memory);
  }

  /// Writes the RowDescription. It names no table, as for computed columns.
  public static void describe(Schema schema, FormatCodes formats, BackendBuffer out) {
    check(schema, formats);
    out.begin('T').int16(schema.size());
    for (int column = 0; column < schema.size(); column++) {
      DataType type = schema.type(column);
      out.text(schema.name(column)).int32(0).int16(0);
      out.int32(PgType.oidOf(type)).int16(PgType.lengthOf(type)).int32(PgType.modifierOf(type));
      out.int16(formats.isBinary(column) ? 1 : 0);
    }
    out.end();
  }

  /// Writes a row of text, which is the same in either format.
  public static void writeText(List<String> row, BackendBuffer out) {
    out.begin('D').int16(row.size());
    for (String cell : row) {
      int begun = out.beginValue();
      out.utf8(cell).endValue(begun);
    }
    out.end();
  }

  @Override
  public void write(Vector[] columns, int row, BackendBuffer out) {
    writeSized(writers, columns, row, out.begin('D'));
  }

  /// Ends a message with a row's values, each after its length.
  static void writeSized(CellWriter[] writers, Vector[] columns, int row, BackendBuffer out) {
    out.int16(writers.length);
    for (int column = 0; column < writers.length; column++) {
      writers[column].writeSized(columns[column], row, out);
    }
    out.end();
  }

  static CellWriter[] writers(Schema schema, FormatCodes formats, Memory memory) {
    CellWriter[] writers = new CellWriter[schema.size()];
    Arrays.setAll(
        writers,
        column ->
            formats.isBinary(column)
                ? BinaryCells.of(schema.type(column), memory)
                : TextCells.of(schema.type(column), memory));
    return writers;
  }

  static void check(Schema schema, FormatCodes formats) {
    if (schema.size() > MOST_COLUMNS) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
          "PostgreSQL's protocol holds %d columns, not %d".formatted(MOST_COLUMNS, schema.size()));
    }
    formats.checkCovers(schema.size());
  }
}
