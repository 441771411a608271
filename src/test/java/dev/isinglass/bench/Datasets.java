package dev.isinglass.bench;

import dev.isinglass.plan.Tpch;
import dev.isinglass.testing.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The benchmarks' data, made once under `target/bench`. DuckDB writes all of it, with its
/// defaults.
record Datasets(Duck duck) {
  @FunctionalInterface
  private interface Maker {
    void write(Path folder) throws Exception;
  }

  /// `obs`: 20 million rows in 200 files, each a tile of 18 by 16 degrees.
  Path tiles() throws Exception {
    return made(
        "tiles",
        folder -> {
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
                        tile * 100_000,
                        (tile + 1) * 100_000));
          }
        });
  }

  /// `facts`: 10 million rows; `dim`: the million that its `dim_id` refers to.
  Path facts() throws Exception {
    return made(
        "facts",
        folder -> {
          duck.write(
              folder.resolve("facts.parquet"),
              """
              SELECT (hash(i, 1) >> 1)::BIGINT AS big, (hash(i, 2) %% 1000000)::INTEGER AS n, 1000 * %s AS x, 'station-' || hash(i, 4) %% 1000 AS name,
                (hash(i, 5) %% 100)::INTEGER AS k100, (hash(i, 6) %% 100000)::BIGINT AS k100k, (i * 2654435761 %% 5000000)::BIGINT AS k5m,
                (hash(i, 7) %% 1000000)::BIGINT AS dim_id
              FROM range(10000000) t(i)\
              """
                  .formatted(uniform(3)));
          duck.write(
              folder.resolve("dim.parquet"),
              "SELECT i AS id, (hash(i, 8) % 1000)::INTEGER AS weight FROM range(1000000) t(i)"
                  + " ORDER BY hash(i)");
        });
  }

  Path tpch() throws Exception {
    return made("tpch", folder -> Tpch.write(folder, 1));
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

  private static String uniform(int seed) {
    return "((hash(i, %d) >> 11)::DOUBLE / 9007199254740992)".formatted(seed);
  }

  private static Path made(String name, Maker maker) throws Exception {
    Path folder = Service.ROOT.resolve("target/bench").resolve(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      System.out.println("Writing " + folder);
      maker.write(folder);
      Files.createFile(folder.resolve("_SUCCESS"));
    }
    return folder;
  }
}
