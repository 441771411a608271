package dev.isinglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;

/// The service and DuckDB over one data folder. With `--in-process`, the engine stands in for the
/// service.
final class Venue implements AutoCloseable {
  private static final boolean OFFLOAD_MODES =
      Boolean.parseBoolean(System.getProperty("bench.offload-modes", "true"));

  private static final String UNCACHED = "pageCache=false";

  private final Duck duck;
  private Service service;
  private HttpConnection connection;
  private Embedded embedded;

  /// @param options those of `isinglass serve`
  Venue(Path data, Duck duck, BufferAllocator allocator, String... options) throws Exception {
    this.duck = duck;
    if (!Race.IN_PROCESS) {
      service = new Service(data, options);
      connection = new HttpConnection(service.port(), allocator);
    } else if (options.length == 0) {
      embedded = new Embedded(data, allocator);
    } else {
      throw new IllegalArgumentException("This work needs the service: leave out --in-process");
    }
  }

  Service service() {
    return service;
  }

  /// Our side without the page cache, for a race with something other than DuckDB.
  Race.Lane uncached(IntFunction<String> sql) {
    return ours(UNCACHED, sql);
  }

  /// @param options as a query string
  Race.Lane ours(String options, IntFunction<String> sql) {
    return new Race.Lane(embedded != null ? embedded.with(options) : connection.with(options), sql);
  }

  /// For statements that define things.
  Contender admin() {
    return embedded != null ? embedded.with("") : connection.as(service.adminToken());
  }

  /// Runs a query, and returns its report.
  JsonNode report(String sql) throws IOException {
    ObjectMapper json = new ObjectMapper();
    return embedded != null
        ? json.valueToTree(embedded.report(sql))
        : json.readTree(connection.json(sql)).get("report");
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
    Timing[] millis = Race.measure(sorted, first, second);
    return Race.report(work, millis[0], millis[1], target);
  }

  /// Races DuckDB with and without the page cache.
  double againstDuck(String work, double target, boolean sorted, IntFunction<String> sql)
      throws Exception {
    if (!Race.wanted(work)) {
      return Double.NaN;
    }
    Timing[] millis = Race.measure(sorted, ours("", sql), duck(sql), ours(UNCACHED, sql));
    return Race.report(new Figures.Figure(work, millis[0], millis[1], target, millis[2]));
  }

  /// Races DuckDB and the three offload modes. For a sorted result, it also races DuckDB without
  /// its export, which shows how much of DuckDB's time is spent handing rows to Java.
  void againstDuckByOffload(String work, double target, boolean sorted, IntFunction<String> sql)
      throws Exception {
    if (!Race.wanted(work)) {
      return;
    }
    List<Race.Lane> lanes = new ArrayList<>(List.of(ours("", sql), duck(sql), ours(UNCACHED, sql)));
    if (OFFLOAD_MODES) {
      lanes.addAll(List.of(ours("offload=off", sql), ours("offload=all", sql)));
    }
    if (sorted) {
      lanes.add(new Race.Lane(duck.withoutExport(), sql, false));
    }
    Timing[] millis = Race.measure(sorted, lanes.toArray(Race.Lane[]::new));
    Race.report(new Figures.Figure(work, millis[0], millis[1], target, millis[2]));
    if (sorted) {
      Race.report("  DuckDB dropping its rows", millis[0], millis[millis.length - 1], Double.NaN);
    }
    if (OFFLOAD_MODES) {
      Race.report("  offload=off", millis[3], millis[1], Double.NaN);
      Race.report("  offload=all", millis[4], millis[1], Double.NaN);
      Timing faster = millis[3].median() < millis[4].median() ? millis[3] : millis[4];
      Race.report("  auto against the faster of those two", millis[0], faster, 1.1);
    }
  }

  @Override
  public void close() throws IOException {
    try (Embedded _ = embedded;
        Service _ = service;
        HttpConnection _ = connection) {}
  }
}
