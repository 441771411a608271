package dev.isinglass.plan;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// TPC-H's eight tables as Parquet files, and its 22 queries in SQL that DuckDB runs too.
public final class Tpch {
  public static final int QUERIES = 22;

  private Tpch() {}

  /// Writes one file for each table, with money and quantities as `DECIMAL(15, 2)`.
  public static void write(Path folder, double scale) {
    try (DuckDBConnection duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      Files.createDirectories(folder);
      for (TpchTable<?> table : TpchTable.getTables()) {
        String name = table.getTableName();
        String columns =
            table.getColumns().stream().map(Tpch::definition).collect(Collectors.joining(", "));
        statement.execute("CREATE TABLE %s (%s)".formatted(name, columns));
        fill(duck, table, scale);
        String file = folder.resolve(name + ".parquet").toString().replace("'", "''");
        statement.execute("COPY %s TO '%s' (FORMAT parquet)".formatted(name, file));
        statement.execute("DROP TABLE " + name);
      }
    } catch (SQLException | IOException failure) {
      throw new IllegalStateException("Could not write TPC-H to " + folder, failure);
    }
  }

  public static List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  /// The generator library's text of a query, with its view as a WITH and plain decimal literals.
  ///
  /// @param number from 1
  public static String query(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8)
          .replaceFirst("^--.*\n", "")
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
          .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
          .replace(";", "")
          .strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String definition(TpchColumn<?> column) {
    return column.getColumnName()
        + switch (column.getType().getBase()) {
          case IDENTIFIER -> " BIGINT";
          case INTEGER -> " INTEGER";
          case DATE -> " DATE";
          case DOUBLE -> " DECIMAL(15, 2)";
          case VARCHAR -> " VARCHAR";
        };
  }

  private static <E extends TpchEntity> void fill(
      DuckDBConnection duck, TpchTable<E> table, double scale) throws SQLException {
    try (DuckDBAppender rows =
        duck.createAppender(DuckDBConnection.DEFAULT_SCHEMA, table.getTableName())) {
      for (E row : table.createGenerator(scale, 1, 1)) {
        rows.beginRow();
        for (TpchColumn<E> column : table.getColumns()) {
          switch (column.getType().getBase()) {
            case IDENTIFIER -> rows.append(column.getIdentifier(row));
            case INTEGER -> rows.append(column.getInteger(row));
            case DATE -> rows.appendEpochDays(column.getDate(row));
            case DOUBLE -> rows.appendDecimal(Math.round(column.getDouble(row) * 100));
            case VARCHAR -> rows.append(column.getString(row));
          }
        }
        rows.endRow();
      }
    }
  }
}
