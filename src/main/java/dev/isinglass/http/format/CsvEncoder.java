package dev.isinglass.http.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.isinglass.column.Batch;
import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.column.json.JsonValues;
import dev.isinglass.expr.ValueText;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.csv.CsvFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// RFC 4180 with a header. NULL is an empty field and an empty string is `""`, as in PostgreSQL.
final class CsvEncoder implements Encoder {
  /// A nested cell's JSON, with the builder that it grows in.
  private static final long TEXT_PER_NESTED_BYTE = 4;

  private final Outlet outlet;
  private final boolean formulaGuard;
  private final CsvWriter csv;
  private Vector[] vectors = {};
  private long guardedCells;

  CsvEncoder(Outlet outlet, boolean formulaGuard) {
    this.outlet = outlet;
    this.formulaGuard = formulaGuard;
    this.csv = CsvWriter.builder().quoteStrategy(new Quoting()).build(outlet);
  }

  @Override
  public String contentType() {
    return Format.CSV.mediaType() + "; charset=utf-8";
  }

  @Override
  public void start(Schema schema) throws IOException {
    vectors = new Vector[schema.size()];
    csv.writeRecord(schema.names().stream().map(this::guarded).toList());
    csv.flush();
  }

  @Override
  public void write(Batch batch) throws IOException {
    Arrays.setAll(vectors, batch::column);
    @Nullable String[] cells = new String[vectors.length];
    for (int row = 0; row < batch.size(); row++) {
      for (int column = 0; column < cells.length; column++) {
        cells[column] = cell(vectors[column], row);
      }
      csv.writeRecord(cells);
    }
    csv.flush();
  }

  @Override
  public Optional<Warning> warning() {
    return guardedCells == 0
        ? Optional.empty()
        : Optional.of(
            new Warning(
                Warning.Code.FORMULAS_GUARDED,
                (guardedCells == 1 ? "1 cell" : guardedCells + " cells")
                    + " got a leading ' so that a spreadsheet does not take the text for a formula;"
                    + " formulaGuard=false leaves text as it is"));
  }

  @Override
  public void finish(Supplier<byte[]> report) {}

  /// CSV has no end marker to leave out, so the error follows in a quoted field that never closes.
  /// That field is one more than the header has, for the readers that forgive an open quote.
  @Override
  public void fail(byte[] problem) {
    String json = new String(problem, StandardCharsets.UTF_8);
    outlet.write(
        (",".repeat(vectors.length) + "\"INCOMPLETE RESULT: " + json.replace('"', '\''))
            .getBytes(StandardCharsets.UTF_8));
  }

  private @Nullable String cell(Vector vector, int row) throws IOException {
    Object value = Values.borrow(vector, row);
    if (value == null) {
      return null;
    }
    if (value instanceof Items) {
      Values.checkBoxable(TEXT_PER_NESTED_BYTE * (vector.end(row) - vector.start(row)));
    }
    String text = JsonValues.text(vector.type(), value);
    Kind kind = vector.type().kind();
    return kind == Kind.VARCHAR || kind == Kind.VARBINARY ? guarded(text) : text;
  }

  private String guarded(String text) {
    if (!formulaGuard || !ValueText.isFormula(text)) {
      return text;
    }
    guardedCells++;
    return "'" + text;
  }

  private static final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    /// Some spreadsheets split at semicolons and tabs too, which would start a new cell.
    @Override
    public boolean quoteValue(int line, int field, String value) {
      return value.indexOf(';') >= 0 || value.indexOf('\t') >= 0 || CsvFormat.isNullMarker(value);
    }
  }
}
