package dev.isinglass.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/// DuckDB in this process, with as many threads as the service, its metadata cache on, and the
/// example plugins' functions as macros.
final class Duck implements Contender, AutoCloseable {
  private static final int BATCH_ROWS = 1 << 16;

  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");
  private final Statement statement = connection.createStatement();
  private final BufferAllocator allocator;

  Duck(BufferAllocator allocator) throws SQLException {
    this.allocator = allocator;
    execute(
        "SET autoinstall_known_extensions = false; SET parquet_metadata_cache = true; SET threads ="
            + " "
            + Runtime.getRuntime().availableProcessors());
    execute(
        """
        CREATE MACRO geo_distance_km(lon1, lat1, lon2, lat2) AS 2 * 6371.0088 * asin(sqrt(
          pow(sin(radians(lat2 - lat1) / 2), 2) + cos(radians(lat1)) * cos(radians(lat2)) * pow(sin(radians(lon2 - lon1) / 2), 2)))\
        """);
    execute(
        "CREATE MACRO uniform(i, seed) AS (hash(hash(i, seed)) >> 11)::DOUBLE / 9007199254740992");
    // From 1 to below `n`, each about as likely as its reciprocal: Zipf's law.
    execute("CREATE MACRO skewed(i, seed, n) AS floor(pow(n, uniform(i, seed)))::BIGINT");
  }

  /// Computes every row of a result, on all threads, and returns none of them.
  Contender withoutExport() {
    return sql -> query("EXPLAIN ANALYZE " + sql);
  }

  String version() throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion();
  }

  void execute(String sql) throws SQLException {
    statement.execute(sql);
  }

  /// Names the files and folders of a data folder as the service does.
  void see(Path data) throws IOException, SQLException {
    try (Stream<Path> tables = Files.list(data)) {
      for (Path table :
          tables.filter(path -> !path.getFileName().toString().startsWith("_")).toList()) {
        String name = table.getFileName().toString().replaceFirst("\\.(parquet|csv)$", "");
        execute(
            "CREATE OR REPLACE VIEW %s AS FROM %s"
                .formatted(
                    name, quoted(Files.isDirectory(table) ? table.resolve("*.parquet") : table)));
      }
    }
  }

  void write(Path file, String sql) throws IOException, SQLException {
    write(file, sql, "FORMAT parquet");
  }

  void write(Path file, String sql, String options) throws IOException, SQLException {
    Files.createDirectories(file.getParent());
    execute("COPY (%s) TO %s (%s)".formatted(sql, quoted(file), options));
  }

  private static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  @Override
  public ArrowReader query(String sql) throws SQLException {
    return (ArrowReader)
        ((DuckDBResultSet) statement.executeQuery(sql)).arrowExportStream(allocator, BATCH_ROWS);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
