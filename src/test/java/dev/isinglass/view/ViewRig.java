package dev.isinglass.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.Engine;
import dev.isinglass.engine.EngineBuilder;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import dev.isinglass.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/// An engine that can be restarted over its folders.
final class ViewRig implements AutoCloseable {
  private final Path root;
  private final UnaryOperator<EngineBuilder> settings;
  private Engine engine;

  ViewRig() {
    this(builder -> builder);
  }

  ViewRig(UnaryOperator<EngineBuilder> settings) {
    this.settings = settings;
    try {
      root = Files.createTempDirectory("isinglass-views");
      Files.createDirectory(data());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    engine = start();
  }

  private Engine start() {
    return settings
        .apply(
            Engine.builder(data(), root.resolve("state"))
                .memoryLimit(1L << 30)
                .threads(3)
                .devices(List.of()))
        .build();
  }

  void restart() {
    engine.close();
    engine = start();
  }

  Engine engine() {
    return engine;
  }

  Path data() {
    return root.resolve("data");
  }

  Path folder() {
    return root.resolve("state/views");
  }

  /// The names of the files of copies.
  List<String> stored() throws IOException {
    try (Stream<Path> files = Files.list(folder())) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.equals("views.json"))
          .sorted()
          .toList();
    }
  }

  QueryResult run(String sql) {
    QueryResult result = engine.query(sql);
    if (engine.runningQueries() == 0) {
      assertThat(engine.memory().used()).as("bytes held after %s", sql).isZero();
    }
    return result;
  }

  /// Each row as its values with blanks between them.
  List<String> rows(String sql) {
    return run(sql).rows().stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .toList();
  }

  IsinglassException fails(String sql, ErrorCode code, String... parts) {
    return fails(() -> run(sql), code, parts);
  }

  static IsinglassException fails(Runnable work, ErrorCode code, String... parts) {
    IsinglassException failure =
        Assertions.catchThrowableOfType(IsinglassException.class, work::run);
    assertThat(failure).isNotNull().hasMessageContainingAll(parts);
    assertThat(failure.code()).as(failure.detail()).isEqualTo(code);
    return failure;
  }

  /// Stores a query's result at a path in the data folder.
  void write(String path, String sql) {
    QueryResult result = run(sql);
    ParquetFixtures.write(
        data().resolve(path), result.schema(), WriterOptions.DEFAULT, result.rows());
  }

  /// A day's file of `obs`, whose rows are scattered over the globe.
  void writeDay(int day, int rows) {
    write(
        "obs/day-%03d.parquet".formatted(day),
        """
        SELECT n AS id, n * 2224920 %% 3599993 / 1e4 - 180 AS lon, n * 1056827 %% 1399999 / 1e4 - 70 AS lat,
          DATE '2020-01-01' + %d AS day, 'ship-' || (n %% 7) AS ship
        FROM (SELECT CAST(i AS BIGINT) + %d AS n FROM generate_series(1, %d) t(i))
        """
            .formatted(day, day * 100_000L, rows));
  }

  Views.Details describe(String name) {
    return engine.views().describe(name).orElseThrow();
  }

  @Override
  public void close() {
    engine.close();
    Scratch.delete(root);
  }
}
