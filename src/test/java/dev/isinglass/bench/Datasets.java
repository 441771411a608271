package dev.isinglass.bench;

import dev.isinglass.plan.Tpch;
import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The benchmarks' data, made once under `target/bench` or `--data`. DuckDB writes it, with its
/// defaults unless a method says otherwise.
record Datasets(Duck duck) {
  /// The share of their rows that the sets of a choosable size have.
  private static final double SIZE = Double.parseDouble(System.getProperty("bench.size", "1"));

  @FunctionalInterface
  interface Maker {
    void write(Path folder) throws Exception;
  }

  /// `obs`: 20 million rows in 200 files, each a tile of 18 by 16 degrees.
  Path tiles() throws Exception {
    return made("tiles", folder -> writeTiles(folder, 100_000));
  }

  /// `obs` as in [#tiles]; `repeated`, its files ten times over; and `crumbs_N`, so many files of a
  /// few rows. The repeats are hard links.
  Path forCluster(List<Long> crumbs) throws Exception {
    return made(
        sized("cluster"),
        folder -> {
          writeTiles(folder, rows(100_000));
          Path repeated = Files.createDirectory(folder.resolve("repeated"));
          for (int file = 0; file < 2000; file++) {
            Files.createLink(
                repeated.resolve(file + ".parquet"),
                folder.resolve("obs/tile-%03d.parquet".formatted(file % 200)));
          }
          for (long count : crumbs) {
            Path first = folder.resolve("crumbs_" + count + "/0.parquet");
            duck.write(first, "SELECT i FROM range(100) t(i)");
            for (int file = 1; file < count; file++) {
              Files.createLink(first.resolveSibling(file + ".parquet"), first);
            }
          }
        });
  }

  private void writeTiles(Path folder, long rows) throws Exception {
    for (int tile = 0; tile < 200; tile++) {
      duck.write(
          folder.resolve("obs/tile-%03d.parquet".formatted(tile)),
          "SELECT %d + 18 * %s AS lon, %d + 16 * %s AS lat, 30 * %s AS temp FROM range(%d, %d) t(i)"
              .formatted(
                  tile % 20 * 18 - 180,
                  uniform(1),
                  tile / 20 * 16 - 80,
                  uniform(2),
                  uniform(3),
                  tile * rows,
                  (tile + 1) * rows));
    }
  }

  /// `facts`: 10 million rows; `dim`: the million that its `dim_id` refers to.
  Path facts() throws Exception {
    return made(
        sized("facts-duckdb"),
        folder -> {
          duck.write(
              folder.resolve("facts.parquet"),
              """
              SELECT (hash(i, 1) >> 1)::BIGINT AS big, (hash(i, 2) %% 1000000)::INTEGER AS n, 1000 * %s AS x, 'station-' || hash(i, 4) %% 1000 AS name,
                (hash(i, 5) %% 100)::INTEGER AS k100, (hash(i, 6) %% 100000)::BIGINT AS k100k, (i * 2654435761 %% 5000000)::BIGINT AS k5m,
                (hash(i, 7) %% 1000000)::BIGINT AS dim_id, md5(i::VARCHAR)[:20] AS code
              FROM range(%d) t(i)\
              """
                  .formatted(uniform(3), rows(10_000_000)));
          duck.write(
              folder.resolve("dim.parquet"),
              "SELECT i AS id, (hash(i, 8) % 1000)::INTEGER AS weight FROM range(1000000) t(i)"
                  + " ORDER BY hash(i)");
        });
  }

  /// `points_N`: so many points at full size, spread evenly over the globe and over a year.
  Path globe() throws Exception {
    return made(
        sized("globe"),
        folder -> {
          for (long count : List.of(10_000L, 50_000L, 100_000L, 1_000_000L, 10_000_000L)) {
            // Hashes of one number under several seeds are related, and would put points on curves.
            IntFunction<String> draw =
                n ->
                    "((hash(4 * (i + %d) + %d) >> 11)::DOUBLE / 9007199254740992)"
                        .formatted(100 * count, n);
            duck.write(
                folder.resolve("points_" + count + ".parquet"),
                """
                SELECT i AS id, 360 * %s - 180 AS lon, degrees(asin(2 * %s - 1)) AS lat,
                  TIMESTAMP '2025-01-01' + to_seconds((31536000 * %s)::BIGINT) AS t FROM range(%d) r(i)\
                """
                    .formatted(draw.apply(0), draw.apply(1), draw.apply(2), rows(count)));
          }
        });
  }

  /// `facts` as pyarrow writes it, if `--python` has pyarrow.
  Optional<Path> factsByPyarrow() throws Exception {
    String name = sized("facts-pyarrow");
    if (!Files.exists(folder(name).resolve("_SUCCESS")) && !python("import pyarrow")) {
      return Optional.empty();
    }
    String source = facts().resolve("facts.parquet").toString();
    return Optional.of(
        made(
            name,
            folder -> {
              String target = Files.createDirectories(folder).resolve("facts.parquet").toString();
              if (!python(Script.text("rewrite.py"), source, target)) {
                throw new IOException("pyarrow could not write " + target);
              }
            }));
  }

  /// `obs`: 5 million rows in 50 Zstandard files, with their `platforms`; `urls`: 2 million; and
  /// `readings`: a million in a CSV file.
  Path everyday() throws Exception {
    return made(
        sized("everyday"),
        folder -> {
          duck.execute(Script.text("everyday-data.sql"));
          long total = rows(5_000_000);
          int files = (int) Math.ceilDiv(total, 100_000);
          for (int file = 0; file < files; file++) {
            duck.write(
                folder.resolve("obs/part-%02d.parquet".formatted(file)),
                "FROM observations(%d, %d, %d)"
                    .formatted(total * file / files, total * (file + 1) / files, total),
                "FORMAT parquet, COMPRESSION zstd");
          }
          duck.write(
              folder.resolve("platforms.parquet"),
              "SELECT 'platform-' || (1000 + i) AS platform, 'country-' || hash(i) % 40 AS country FROM range(5000) t(i)");
          duck.write(
              folder.resolve("urls.parquet"),
              "FROM requests(%d)".formatted(rows(2_000_000)),
              "FORMAT parquet, COMPRESSION zstd");
          duck.write(
              folder.resolve("readings.csv"),
              """
              SELECT id, platform, time, lon, lat, temp, salinity, CASE WHEN quality = 1 THEN 'ok' ELSE 'checked, ' || word(id) END AS note
              FROM observations(0, %1$d, %1$d)\
              """
                  .formatted(rows(1_000_000)),
              "FORMAT csv");
        });
  }

  /// `hits`: 5 million page views, skewed as ClickBench's are.
  Path clicks() throws Exception {
    return made(
        sized("clicks"),
        folder -> {
          duck.execute(Script.text("clickbench-data.sql"));
          duck.write(
              folder.resolve("hits.parquet"), "FROM page_views(%d)".formatted(rows(5_000_000)));
        });
  }

  Path tpch(int scale) throws Exception {
    return made(sized("tpch-" + scale), folder -> Tpch.write(folder, scale * SIZE));
  }

  /// What `--size` makes of a number of rows.
  static long rows(long full) {
    return Math.round(full * SIZE);
  }

  private static String sized(String name) {
    return SIZE == 1 ? name : name + "-at-" + SIZE;
  }

  static boolean python(String... codeAndArguments) throws InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("bench.python", "python3"), "-c"));
    command.addAll(List.of(codeAndArguments));
    try {
      return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
    } catch (IOException _) {
      return false;
    }
  }

  /// `rows_10m` and `rows_100m`, in which `k` takes every value below the row count once.
  Path large() throws Exception {
    return made(
        "large",
        folder -> {
          for (long millions : List.of(10L, 100L)) {
            duck.write(
                folder.resolve("rows_" + millions + "m.parquet"),
                "SELECT i AS id, i * 2654435761 %% %1$d AS k, (i %% 1000)::INTEGER AS n FROM range(%1$d) t(i)"
                    .formatted(millions * 1_000_000));
          }
        });
  }

  /// `narrow_N` and `wide_N`: 1,000 and 10,000 files of 100 rows, with 3 and with 400 columns.
  /// File `n` below 200 holds longitude `n`; the others are hard links to the first hundred.
  Path manyFiles() throws Exception {
    return made(
        "files",
        folder -> {
          for (String table : List.of("narrow", "wide")) {
            String more =
                IntStream.range(2, table.equals("wide") ? 400 : 3)
                    .mapToObj(n -> ", lat + %d AS c%d".formatted(n, n))
                    .collect(Collectors.joining());
            Files.createDirectories(folder.resolve(table + "_1000"));
            for (int file = 0; file < 10_000; file++) {
              Path path = folder.resolve("%s_10000/%05d.parquet".formatted(table, file));
              if (file < 200) {
                duck.write(
                    path,
                    "SELECT *%s FROM (SELECT %d + i / 100 AS lon, (i %% 4)::DOUBLE AS lat FROM range(100) t(i))"
                        .formatted(more, file));
              } else {
                Files.createLink(path, path.resolveSibling("%05d.parquet".formatted(file % 100)));
              }
              if (file < 1000) {
                Files.createLink(folder.resolve(table + "_1000").resolve(path.getFileName()), path);
              }
            }
          }
        });
  }

  static String uniform(int seed) {
    return "uniform(i, %d)".formatted(seed);
  }

  private static Path folder(String name) {
    return Service.ROOT.resolve(System.getProperty("bench.data", "target/bench")).resolve(name);
  }

  static Path made(String name, Maker maker) throws Exception {
    Path folder = folder(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      System.out.println("Writing " + folder);
      if (Files.exists(folder)) {
        Scratch.delete(folder);
      }
      maker.write(folder);
      Files.createFile(folder.resolve("_SUCCESS"));
    }
    return folder;
  }
}
