package dev.isinglass.bench;

import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// A million rows to psycopg, from the service and from a PostgreSQL that is started for this.
record PostgresSuite(Duck duck) {
  private static final String COLUMNS =
      "id bigint, time timestamp, lon float8, lat float8, depth int, temp real, platform text";

  void run() throws Exception {
    if (Race.IN_PROCESS) {
      throw new IllegalStateException("This suite has no --in-process");
    }
    long rows = Datasets.rows(1_000_000);
    Path data = observations(rows);
    int theirs = freePort();
    try (AutoCloseable _ = postgres(theirs, data.resolve("_obs.csv"));
        Service service = new Service(data, "--pg-port", "0");
        PythonPeer psycopg = new PythonPeer("psycopg_rows.py", List.of(), duck)) {
      int ours =
          Integer.parseInt(Files.readString(service.log()).replaceAll("(?s).*? -p (\\d+).*", "$1"));
      Race.heading("%,d rows of 7 columns to psycopg".formatted(rows), "Isinglass", "PostgreSQL");
      for (String form : List.of("text", "binary")) {
        for (String wanted : List.of("rows", "bytes")) {
          boolean whole = wanted.equals("rows");
          String work = whole ? "fetchall, in " + form : "  until libpq has them, in " + form;
          if (Race.wanted(work)) {
            String request = "%d " + form + " " + wanted + " SELECT * FROM obs WHERE id >= %d";
            Timing[] times =
                Race.measure(
                    false,
                    new Race.Lane(psycopg, n -> request.formatted(ours, n)),
                    new Race.Lane(psycopg, n -> request.formatted(theirs, n)));
            Race.report(work, times[0], times[1], whole ? 1 : Double.NaN);
          }
        }
      }
    }
  }

  /// The same rows as a table, and as CSV under a name that is never data.
  private Path observations(long rows) throws Exception {
    String sql =
        """
        SELECT i AS id, TIMESTAMP '2020-01-01' + INTERVAL (i * 37) SECOND AS time,
          360 * %s - 180 AS lon, 180 * %s - 90 AS lat, (2000 * %s)::INT AS depth,
          round(30 * %s, 2)::REAL AS temp, 'platform-' || i %% 500 AS platform
        FROM range(%d) t(i)
        """
            .formatted(
                Datasets.uniform(1),
                Datasets.uniform(2),
                Datasets.uniform(3),
                Datasets.uniform(4),
                rows);
    return Datasets.made(
        "wire-" + rows,
        folder -> {
          duck.write(folder.resolve("obs.parquet"), sql);
          duck.write(folder.resolve("_obs.csv"), sql, "FORMAT csv, HEADER false");
        });
  }

  /// Starts a server on loopback that holds the rows, frozen and in its buffers.
  private static AutoCloseable postgres(int port, Path csv) throws Exception {
    Path programs = Path.of(output(List.of("pg_config", "--bindir")).strip());
    Path folder = Files.createTempDirectory("isinglass-postgres");
    // PostgreSQL refuses to run as root.
    List<String> asOwner = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      output(List.of("chown", "nobody", folder.toString()));
      asOwner.addAll(List.of("runuser", "-u", "nobody", "--"));
    }
    Function<List<String>, String> control =
        arguments ->
            output(
                Stream.of(asOwner, List.of(programs + "/pg_ctl", "-D", folder + "/data"), arguments)
                    .flatMap(List::stream)
                    .toList());
    var _ = control.apply(List.of("init", "-o", "-U bench -A trust -E UTF8 --no-locale --no-sync"));
    String options =
        "-p %d -h 127.0.0.1 -k '' -c shared_buffers=512MB -c fsync=off".formatted(port);
    var _ = control.apply(List.of("start", "-l", folder + "/log", "-o", options));
    AutoCloseable stop =
        () -> {
          var _ = control.apply(List.of("stop", "-m", "fast"));
          Scratch.delete(folder);
        };
    try {
      String server = "host=127.0.0.1 user=bench port=%d dbname=".formatted(port);
      for (String[] step :
          new String[][] {
            {"postgres", "CREATE DATABASE isinglass"},
            {"isinglass", "CREATE TABLE obs (" + COLUMNS + ")"},
            {"isinglass", "\\copy obs FROM '" + csv.toString().replace("'", "''") + "' CSV"},
            {"isinglass", "VACUUM FREEZE ANALYZE obs"}
          }) {
        output(List.of(programs + "/psql", "-X", "-d", server + step[0], "-c", step[1]));
      }
    } catch (RuntimeException failure) {
      stop.close();
      throw failure;
    }
    return stop;
  }

  private static String output(List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(Path.of("/").toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalStateException(command + " failed: " + output);
      }
      return output;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException("This suite needs PostgreSQL and its pg_config", failure);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }
}
