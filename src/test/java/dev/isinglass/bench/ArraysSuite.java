package dev.isinglass.bench;

import dev.isinglass.engine.Engine;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.ScanReport;
import dev.isinglass.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;

/// NetCDF files, against the loops that a user of netCDF4-python would write.
record ArraysSuite(Duck duck, BufferAllocator allocator) {
  private static final String SCRIPT = "arrays.py";
  private static final String MEAN = "SELECT round(10000 * avg(%s))::BIGINT FROM %s";

  void run() throws Exception {
    long rows = Datasets.rows(2000);
    Path folder =
        Datasets.made(
            "arrays-" + rows,
            made -> {
              if (!Datasets.python(Script.text(SCRIPT), made.toString(), "write", "" + rows)) {
                throw new IOException("The arrays suite needs --python to have netCDF4");
              }
            });
    try (Venue venue = new Venue(folder, duck, allocator);
        PythonPeer python = new PythonPeer(SCRIPT, folder, duck)) {
      Race.heading("A mean over NetCDF files", "Isinglass", "netCDF4-python");
      if (Race.wanted("2,000 profile files")) {
        Race.Lane profiles = venue.ours("", _ -> MEAN.formatted("TEMP", "profiles"));
        Race.Lane loop = new Race.Lane(python, _ -> "profiles");
        double first = profiles.contender().time(profiles.sql().apply(0));
        Timing[] warm = Race.measure(false, profiles, loop);
        Race.report("2,000 profile files", warm[0], warm[1], 0.2);
        Race.report("  a new server's first query", Timing.once(first), warm[1], Double.NaN);
      }
      venue.race(
          String.format(Locale.ROOT, "a deflated grid of %,d cells", 20_000 * rows),
          0.6,
          false,
          venue.ours("", _ -> MEAN.formatted("sst", "grid")),
          new Race.Lane(python, _ -> "grid"));
    }
    circles(folder);
  }

  /// An engine of its own says what it reads. The second circle lies on a corner of four blocks.
  private static void circles(Path folder) throws IOException {
    Path state = Files.createTempDirectory("isinglass-state");
    try (Engine engine = Engine.builder(folder, state).build()) {
      engine.plugins().install(TestPlugins.exampleJar("geo"));
      for (String place : List.of("-20, 35", "0, 0")) {
        String sql =
            "SELECT avg(sst) FROM grid WHERE geo_distance_km(lon, lat, " + place + ") < 300";
        ScanReport.Count rows = engine.query(sql).report().scans().getFirst().rows();
        double share = (double) rows.read() / (double) rows.total();
        System.out.printf(
            Locale.ROOT,
            "  300 km around %s: %.3f of the grid is read; at most 0.1%s%n",
            place,
            share,
            share < 0.1 ? "" : "  MISSED");
      }
    } finally {
      Scratch.delete(state);
    }
  }
}
