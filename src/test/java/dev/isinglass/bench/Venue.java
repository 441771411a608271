package dev.isinglass.bench;

import dev.isinglass.testing.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;

/// The service and DuckDB over one data folder.
final class Venue implements AutoCloseable {
  private final Service service;
  private final HttpConnection connection;
  private final Duck duck;

  Venue(Path data, Duck duck, BufferAllocator allocator, String... options) throws Exception {
    this.service = new Service(data, options);
    this.connection = new HttpConnection(service.port(), allocator);
    this.duck = duck;
  }

  Service service() {
    return service;
  }

  /// @param options as a query string
  Race.Lane ours(String options, IntFunction<String> sql) {
    return new Race.Lane(connection.with(options), sql);
  }

  Race.Lane duck(IntFunction<String> sql) {
    return new Race.Lane(duck, sql);
  }

  /// Prints two lanes' times, if the work is wanted, and returns their ratio.
  double race(String work, double target, boolean sorted, Race.Lane first, Race.Lane second)
      throws Exception {
    if (!Race.wanted(work)) {
      return Double.NaN;
    }
    double[] millis = Race.run(sorted, first, second);
    return Race.report(work, millis[0], millis[1], target);
  }

  double againstDuck(String work, double target, boolean sorted, IntFunction<String> sql)
      throws Exception {
    return race(work, target, sorted, ours("", sql), duck(sql));
  }

  /// Races the three offload modes and DuckDB.
  void againstDuckByOffload(String work, double target, boolean sorted, IntFunction<String> sql)
      throws Exception {
    if (Race.wanted(work)) {
      double[] millis =
          Race.run(
              sorted, ours("", sql), ours("offload=off", sql), ours("offload=all", sql), duck(sql));
      Race.report(work, millis[0], millis[3], target);
      Race.report("  offload=off", millis[1], millis[3], Double.NaN);
      Race.report("  offload=all", millis[2], millis[3], Double.NaN);
      Race.report(
          "  auto against the faster of those two", millis[0], Math.min(millis[1], millis[2]), 1.1);
    }
  }

  @Override
  public void close() throws IOException {
    try (service) {
      connection.close();
    }
  }
}
