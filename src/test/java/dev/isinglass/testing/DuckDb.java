package dev.isinglass.testing;

import dev.isinglass.engine.QueryOptions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/// DuckDB as the oracle, over the same Parquet files, set to PostgreSQL's habits where it has
/// others.
public final class DuckDb implements AutoCloseable {
  private final Connection connection;
  private final TestEngine engine;

  public DuckDb(TestEngine engine) {
    this.engine = engine;
    try {
      connection = DriverManager.getConnection("jdbc:duckdb:");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    execute(
        "SET autoinstall_known_extensions = false; SET threads = 2; SET integer_division = true;"
            + "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  }

  /// Makes a table of one of DuckDB's own queries, for both engines.
  public void store(String name, int rowGroupRows, String duckSql) {
    execute(
        "COPY (%s) TO '%s' (ROW_GROUP_SIZE %d)"
            .formatted(duckSql, engine.data().resolve(name + ".parquet"), rowGroupRows));
    share(name);
  }

  /// Shows DuckDB tables that are in the engine's data folder.
  public void share(String... names) {
    for (String name : names) {
      Path folder = engine.data().resolve(name);
      execute(
          "CREATE OR REPLACE VIEW %s AS FROM '%s'"
              .formatted(
                  name,
                  Files.isDirectory(folder) ? folder + "/**/*.parquet" : folder + ".parquet"));
    }
  }

  /// Requires DuckDB's answer in all of [TestEngine#MODES]; in its order too, if `ordered`.
  public void assertAgrees(String sql, boolean ordered) {
    List<List<Object>> expected = rows(sql);
    for (QueryOptions mode : TestEngine.MODES) {
      Answers.assertSame(sql + " with " + mode, engine.query(sql, mode).rows(), expected, ordered);
    }
  }

  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /// Boxed as the engine boxes them.
  public List<List<Object>> rows(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          Object value = result.getObject(column);
          row.add(
              value instanceof java.sql.Timestamp
                  ? result.getObject(column, LocalDateTime.class)
                  : box(value));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  private static Object box(Object value) throws SQLException {
    if (value instanceof java.sql.Array array) {
      List<Object> items = new ArrayList<>();
      for (Object item : (Object[]) array.getArray()) {
        items.add(box(item));
      }
      return items;
    }
    return switch (value) {
      case null -> null;
      case Byte _, Short _, Integer _ -> ((Number) value).longValue();
      case Float real -> real.doubleValue();
      case BigInteger wide ->
          wide.bitLength() < 64 ? (Object) wide.longValue() : new BigDecimal(wide);
      case OffsetDateTime time -> time.toInstant();
      case java.sql.Blob blob -> blob.getBytes(1, (int) blob.length());
      default -> value;
    };
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
