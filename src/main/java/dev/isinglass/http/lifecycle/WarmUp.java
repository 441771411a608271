package dev.isinglass.http.lifecycle;

import dev.isinglass.demo.DemoArchive;
import dev.isinglass.engine.Engine;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.query.Rehearsal;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.Devices;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/// Loads and compiles the code that queries use, so that the first real one does not pay for it.
///
/// It runs an engine of its own over a small made-up archive, and so leaves no trace in the
/// history or the metrics. If it fails the server is merely cold.
record WarmUp(Path folder, Duration budget) implements Runnable {
  private static final System.Logger LOG = System.getLogger(WarmUp.class.getName());
  private static final DemoArchive ARCHIVE = new DemoArchive(4, 2, 8000);
  private static final long MEMORY_BYTES = 256 << 20;

  static final List<String> QUERIES =
      List.of(
          DemoArchive.BOX_QUERY,
          "SELECT * FROM obs WHERE depth < 50 AND platform <> 'ship-103' LIMIT 2000",
          "SELECT platform, count(*), sum(depth), min(time), max(id) FROM obs GROUP BY 1 ORDER BY"
              + " 2",
          "SELECT id, lon, lat FROM obs ORDER BY lon DESC LIMIT 10",
          "SELECT kind, avg(lat) FROM obs JOIN platforms ON platform = name GROUP BY kind",
          "SELECT id, lon * 2, time FROM obs WHERE example_add_one(lat) > 70 ORDER BY time",
          "SELECT id % 5000, count(DISTINCT platform) FROM obs WHERE lon BETWEEN 0 AND 90 GROUP BY"
              + " 1",
          "SELECT id, CASE WHEN salinity IS NULL THEN 'none' ELSE upper(platform) END,"
              + " row_number() OVER (PARTITION BY platform ORDER BY id) FROM obs"
              + " WHERE time < '2024-01-09' AND platform IN (SELECT name FROM platforms)");

  @Override
  public void run() {
    try {
      try {
        rehearse();
      } finally {
        Folders.deleteTree(folder);
      }
    } catch (IOException | RuntimeException e) {
      LOG.log(Level.WARNING, "The warm-up failed, so the first queries will be slow: " + e);
    }
  }

  /// Returns how many queries ran.
  int rehearse() throws IOException {
    Path data = folder.resolve("data");
    ARCHIVE.write(data, _ -> {});
    // All devices share their Java side, and this engine has no calibration for the others.
    List<Device> cpu =
        Devices.discover().stream().filter(device -> device.name().equals(Devices.CPU)).toList();
    try (Engine engine =
        Engine.builder(data, folder.resolve("state"))
            .memoryLimit(MEMORY_BYTES)
            .devices(cpu)
            .build()) {
      engine.plugins().installExamples();
      long deadline = System.nanoTime() + budget.toNanos();
      int done = 0;
      // The budget is for compiling. Loading, which one pass does, matters more and always happens.
      for (; done < QUERIES.size() || System.nanoTime() - deadline < 0; done++) {
        Format format = done % 3 == 0 ? Format.JSON : Format.ARROW;
        OffloadMode offload = done % 5 == 0 ? OffloadMode.ALL : OffloadMode.AUTO;
        Rehearsal.run(engine, QUERIES.get(done % QUERIES.size()), offload, format);
      }
      return done;
    }
  }
}
