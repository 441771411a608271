package dev.isinglass.bench;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.http.format.Encoder;
import dev.isinglass.http.format.EncoderOptions;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.format.Outlet;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.Scratch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/// The engine in the benchmark's own process, for tuning: it needs no packaging, and one profile
/// shows all of it. Timed results are encoded as Arrow, and dropped.
final class Embedded implements AutoCloseable {
  private final Path state = Files.createTempDirectory("isinglass-state");
  private final BufferAllocator allocator;
  private final Engine engine;

  Embedded(Path data, BufferAllocator allocator) throws IOException {
    this.allocator = allocator;
    engine = Engine.builder(data, state).build();
    engine.plugins().install(TestPlugins.exampleJar("example"));
    engine.plugins().install(TestPlugins.exampleJar("geo"));
  }

  /// @param options as a query string
  Contender with(String options) {
    QueryOptions chosen =
        switch (options) {
          case "" -> QueryOptions.DEFAULT;
          case "hooks=false" -> QueryOptions.DEFAULT.withHooks(false);
          case "pageCache=false" -> QueryOptions.DEFAULT.withPageCache(false);
          case "offload=off" -> QueryOptions.DEFAULT.withOffload(OffloadMode.OFF);
          case "offload=all" -> QueryOptions.DEFAULT.withOffload(OffloadMode.ALL);
          default -> throw new IllegalArgumentException("--in-process does not know " + options);
        };
    return new Contender() {
      @Override
      public ArrowReader query(String sql) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        encode(sql, chosen, bytes -> kept.writeBytes(bytes.toArray(ValueLayout.JAVA_BYTE)));
        return new ArrowStreamReader(new ByteArrayInputStream(kept.toByteArray()), allocator);
      }

      @Override
      public void run(String sql) throws IOException {
        encode(sql, chosen, _ -> {});
      }
    };
  }

  QueryReport report(String sql) {
    return engine.query(sql).report();
  }

  private void encode(String sql, QueryOptions options, Consumer<MemorySegment> target)
      throws IOException {
    Outlet outlet =
        new Outlet() {
          @Override
          public void write(MemorySegment bytes) {
            target.accept(bytes);
          }
        };
    try (Memory memory = engine.memory().open()) {
      Encoder encoder = Format.ARROW.encoder(outlet, EncoderOptions.DEFAULT, memory);
      engine
          .submit(QueryRequest.of(sql, options))
          .run(
              new ResultSink() {
                @Override
                public void start(Schema schema) throws IOException {
                  encoder.start(schema);
                }

                @Override
                public void write(Batch batch) throws IOException {
                  encoder.write(batch);
                }
              });
      encoder.endRows();
      encoder.finish(() -> "{}".getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public void close() {
    engine.close();
    Scratch.delete(state);
  }
}
