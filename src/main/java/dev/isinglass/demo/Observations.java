package dev.isinglass.demo;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/// Makes up the rows of one tile: plausible enough to plot, and the same on every machine.
final class Observations {
  static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("time", DataType.TIMESTAMP),
          new Field("lon", DataType.DOUBLE),
          new Field("lat", DataType.DOUBLE),
          new Field("depth", DataType.REAL),
          new Field("temperature", DataType.REAL),
          new Field("salinity", DataType.REAL),
          new Field("platform", DataType.VARCHAR));

  static final List<String> PLATFORM_KINDS = List.of("float", "glider", "buoy", "ship");
  static final int PLATFORMS = 60;

  private static final long MICROS_PER_YEAR = 366L * 24 * 3600 * 1_000_000;
  private static final long FIRST_MICROS =
      Instant.parse("2024-01-01T00:00:00Z").toEpochMilli() * 1000;

  /// A box of the map, in degrees.
  record Tile(int number, double west, double south, double width, double height) {}

  private final Vector[] columns;
  private final Vector platformNames;

  Observations(Memory memory) {
    columns = Vector.allocate(SCHEMA.types(), memory);
    platformNames = new Vector(DataType.VARCHAR, memory);
    for (int platform = 0; platform < PLATFORMS; platform++) {
      Values.append(platformNames, platformName(platform));
    }
  }

  static String platformKind(int platform) {
    return PLATFORM_KINDS.get(platform % PLATFORM_KINDS.size());
  }

  static String platformName(int platform) {
    return platformKind(platform) + "-" + (100 + platform);
  }

  /// The tile's rows from south to north, so that its row groups can be pruned by latitude too.
  Batch of(Tile tile, int rows) {
    Random random = new Random(tile.number());
    for (Vector column : columns) {
      column.reset(rows);
    }
    columns[7].resetCodes(rows, platformNames);
    for (int row = 0; row < rows; row++) {
      long moment = (long) (random.nextDouble() * MICROS_PER_YEAR) / 1_000_000 * 1_000_000;
      double lat = tile.south() + tile.height() * (row + random.nextDouble()) / rows;
      double depth = 2000 * StrictMath.pow(random.nextDouble(), 3);
      double surface = 29 - lat * lat / 210;
      double temperature = 2 + (surface - 2) * StrictMath.exp(-depth / 450);
      columns[0].values().setLong(row, (long) tile.number() * rows + row);
      columns[1].values().setLong(row, FIRST_MICROS + moment);
      columns[2]
          .values()
          .setDouble(row, round(tile.west() + tile.width() * random.nextDouble(), 1e4));
      columns[3].values().setDouble(row, round(lat, 1e4));
      columns[4].values().setFloat(row, (float) round(depth, 10));
      columns[5]
          .values()
          .setFloat(row, (float) round(temperature + random.nextGaussian() / 2, 100));
      columns[6].values().setFloat(row, (float) round(35 + random.nextGaussian() / 3, 100));
      columns[7].values().setInt(row, (tile.number() * 7 + random.nextInt(9)) % PLATFORMS);
      if (random.nextInt(20) == 0) {
        columns[6].setNull(row);
      }
    }
    return Batch.of(rows, columns);
  }

  private static double round(double value, double steps) {
    return Math.floor(value * steps) / steps;
  }
}
