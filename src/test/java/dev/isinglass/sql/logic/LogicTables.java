package dev.isinglass.sql.logic;

import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The tables of one test file. The engine is read-only, so DuckDB applies the file's writes, and
/// the tables that they changed are stored as Parquet before a query reads them. A view becomes a
/// WITH query.
final class LogicTables implements AutoCloseable {
  private static final Pattern WRITE =
      Pattern.compile(
          "\\s*(CREATE TABLE|DROP TABLE|INSERT INTO|DELETE FROM|UPDATE|CREATE VIEW|DROP"
              + " VIEW)\\s+(?:IF EXISTS )?(\\w+)(.*)",
          Pattern.DOTALL);

  private final TestEngine engine;
  private final DuckDb writer;
  private final Set<String> stored = new HashSet<>();
  private final Set<String> changed = new HashSet<>();
  private final Map<String, String> views = new LinkedHashMap<>();
  private final List<String> pending = new ArrayList<>();

  LogicTables(TestEngine engine) {
    this.engine = engine;
    this.writer = new DuckDb(engine);
  }

  /// Indexes are left out: they change no answer.
  void apply(String statement) {
    Matcher write = WRITE.matcher(statement);
    if (!write.matches()) {
      return;
    }
    String name = write.group(2);
    switch (write.group(1)) {
      case "CREATE VIEW" ->
          views.put(name, name + write.group(3).replaceFirst("\\bAS\\b", "AS (") + ")");
      case "DROP VIEW" -> views.remove(name);
      case "DROP TABLE" -> {
        pending.add("DROP TABLE IF EXISTS " + name);
        changed.remove(name);
      }
      default -> {
        // SQLite's FLOAT has 64 bits.
        pending.add(statement.replace(" FLOAT", " DOUBLE").replace(" PRIMARY KEY", ""));
        changed.add(name);
      }
    }
  }

  /// Stores what has changed, and returns the query with the views that it may use.
  String prepare(String query) {
    if (!pending.isEmpty()) {
      writer.execute("BEGIN; " + String.join("; ", pending) + "; COMMIT");
      pending.clear();
    }
    for (String name : changed) {
      writer.execute("COPY %s TO '%s'".formatted(name, file(name)));
      stored.add(name);
    }
    changed.clear();
    return views.keySet().stream().anyMatch(query::contains)
        ? "WITH " + String.join(", ", views.values()) + " " + query
        : query;
  }

  @Override
  public void close() throws IOException {
    writer.close();
    for (String name : stored) {
      Files.delete(file(name));
    }
  }

  private Path file(String table) {
    return engine.data().resolve(table + ".parquet");
  }
}
