package dev.isinglass.storage.catalog;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.storage.parquet.write.ParquetWriter;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// An engine over a [MemoryStore], which can be restarted on the same state folder.
final class IndexedArchive implements AutoCloseable {
  static final Schema IDS = Schema.of(new Field("id", DataType.BIGINT));

  private static final Map<List<Long>, byte[]> WRITTEN = new ConcurrentHashMap<>();

  final MemoryStore store = new MemoryStore();
  private final Path state;
  private final Duration freshness;
  private Engine engine;

  IndexedArchive(Path state, Duration freshness) {
    this.state = state;
    this.freshness = freshness;
  }

  static String name(int file) {
    return "t/%05d.parquet".formatted(file);
  }

  /// Files of one row each, whose `id` is their number.
  IndexedArchive withFiles(int count) {
    IntStream.range(0, count).forEach(file -> put(name(file), file));
    return this;
  }

  /// A file with a row group for each id.
  void put(String path, long... ids) {
    store.put(
        path,
        WRITTEN.computeIfAbsent(
            LongStream.of(ids).boxed().toList(),
            boxed -> parquet(IDS, boxed.stream().map(List::of).toList())));
  }

  static byte[] parquet(Schema schema, List<? extends List<?>> rows) {
    try (MemoryPool pool = new MemoryPool(16 << 20);
        Memory memory = pool.open()) {
      Vector[] columns = Vector.allocate(schema.types(), memory);
      for (List<?> row : rows) {
        IntStream.range(0, row.size()).forEach(at -> Values.append(columns[at], row.get(at)));
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ParquetWriter writer =
          new ParquetWriter(schema, out, WriterOptions.DEFAULT.withRowGroupRows(1));
      writer.write(Batch.of(rows.size(), columns));
      writer.finish();
      return out.toByteArray();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  synchronized Engine engine() {
    if (engine == null) {
      engine =
          Engine.builder(state, state)
              .store(store)
              .catalog(CatalogSettings.DEFAULT.withFreshness(freshness))
              .threads(2)
              .devices(List.of())
              .build();
    }
    return engine;
  }

  /// Runs a query, after which the store's log holds only its requests.
  QueryResult query(String sql) {
    store.forgetRequests();
    return engine().query(sql);
  }

  /// The first column of a query's rows.
  List<Object> values(String sql) {
    return query(sql).rows().stream().map(List::getFirst).toList();
  }

  /// The files of the index on disk, the manifest last.
  List<Path> indexFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(state.resolve("index"))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /// The next query starts a new engine.
  @Override
  public synchronized void close() {
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }
}
