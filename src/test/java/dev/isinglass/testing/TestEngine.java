package dev.isinglass.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.EngineBuilder;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// An engine over a scratch folder, with the example plugins. Every query is checked for leaks.
public final class TestEngine implements AutoCloseable {
  /// The three ways in which every answer must be the same.
  public static final List<QueryOptions> MODES =
      List.of(
          QueryOptions.DEFAULT,
          QueryOptions.PLAIN,
          QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));

  private static TestEngine shared;

  private final Path root;
  private final Engine engine;

  public TestEngine() {
    this(builder -> builder);
  }

  public TestEngine(UnaryOperator<EngineBuilder> settings) {
    this((builder, _) -> settings.apply(builder));
  }

  /// The settings also get the state folder, to put something there before the engine starts.
  public TestEngine(BiFunction<EngineBuilder, Path, EngineBuilder> settings) {
    try {
      root = Files.createTempDirectory("isinglass-test");
      Files.createDirectory(data());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    engine =
        settings
            .apply(
                Engine.builder(data(), state())
                    .memoryLimit(2L << 30)
                    .threads(3)
                    .devices(List.of(TestDevices.cpu())),
                state())
            .build();
  }

  /// One engine for all tests that only read, with the example plugins and the tables of `data`.
  public static synchronized TestEngine shared() {
    if (shared == null) {
      shared = new TestEngine().withExamples().withSampleTables();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  public TestEngine withExamples() {
    engine.plugins().install(TestPlugins.exampleJar("example"));
    engine.plugins().install(TestPlugins.exampleJar("geo"));
    return this;
  }

  public TestEngine withSampleTables() {
    Path samples = Path.of("src/test/resources/data");
    try (Stream<Path> paths = Files.walk(samples)) {
      for (Path path : paths.skip(1).toList()) {
        Files.copy(path, data().resolve(samples.relativize(path)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  public Engine engine() {
    return engine;
  }

  public Path data() {
    return root.resolve("data");
  }

  public Path state() {
    return root.resolve("state");
  }

  public QueryResult query(String sql) {
    return query(sql, QueryOptions.DEFAULT);
  }

  public QueryResult query(String sql, QueryOptions options) {
    try {
      return engine.query(QueryRequest.of(sql, options));
    } finally {
      if (engine.runningQueries() == 0) {
        assertThat(engine.memory().used()).as("bytes held after %s", sql).isZero();
      }
    }
  }

  /// Stores a query's result as the table `name`.
  public void store(String name, int rowGroupRows, String sql) {
    QueryResult result = query(sql, QueryOptions.PLAIN);
    store(name, rowGroupRows, result.schema(), result.rows());
  }

  /// Stores boxed rows as the table `name`.
  public void store(String name, int rowGroupRows, Schema schema, List<List<Object>> rows) {
    ParquetFixtures.write(
        data().resolve(name + ".parquet"),
        schema,
        WriterOptions.DEFAULT.withRowGroupRows(rowGroupRows),
        rows);
  }

  @Override
  public void close() {
    engine.close();
    Scratch.delete(root);
  }
}
