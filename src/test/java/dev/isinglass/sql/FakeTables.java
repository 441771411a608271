package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// Tables that have a schema and no files.
final class FakeTables implements Tables {
  private static final Map<String, Table> TABLES =
      Map.of(
          "obs",
          table(
              "obs",
              new Field("id", DataType.BIGINT),
              new Field("Platform", DataType.VARCHAR),
              new Field("lon", DataType.DOUBLE),
              new Field("psal", DataType.REAL),
              new Field("time", DataType.TIMESTAMP),
              new Field("date", DataType.DATE),
              new Field("value", DataType.INTEGER)),
          "ships",
          table(
              "ships",
              new Field("id", DataType.INTEGER),
              new Field("name", DataType.VARCHAR),
              new Field("Name", DataType.BOOLEAN),
              new Field("crew", DataType.list(DataType.VARCHAR)),
              new Field("tags", DataType.map(DataType.VARCHAR, DataType.INTEGER)),
              new Field("home", DataType.struct(List.of(new Field("Port", DataType.VARCHAR))))));

  /// The arguments of each `read`, as text.
  final List<String> reads = new ArrayList<>();

  @Override
  public List<String> names() {
    return List.copyOf(TABLES.keySet());
  }

  @Override
  public Optional<Table> find(String name) {
    return Optional.ofNullable(TABLES.get(name.toLowerCase(Locale.ROOT)));
  }

  @Override
  public Table read(String format, List<String> globs, Map<String, String> options) {
    reads.add(format + " " + globs + " " + options);
    return find("obs").orElseThrow();
  }

  private static Table table(String name, Field... fields) {
    return new Empty(
        name, Schema.of(fields).concat(List.of(new Field(Table.FILE_COLUMN, DataType.VARCHAR))));
  }

  private record Empty(String name, Schema schema) implements Table {
    @Override
    public TableKey key() {
      return new TableKey(name, List.of(), Map.of());
    }

    @Override
    public Size size() {
      return new Size(0, 0, 0, 0);
    }

    @Override
    public Instant listed() {
      return Instant.EPOCH;
    }

    @Override
    public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
      throw new UnsupportedOperationException("There are no files to read");
    }

    @Override
    public List<Statistics> sample(int most) {
      return List.of();
    }

    @Override
    public List<SkippedFile> skipped() {
      return List.of();
    }

    @Override
    public OptionalLong distinctValues(int column) {
      return OptionalLong.empty();
    }

    @Override
    public TableReader reader(List<Integer> columns, Memory memory) {
      throw new UnsupportedOperationException("There are no files to read");
    }
  }
}
