package dev.isinglass.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The `geo` plugin's hooks change no answer at the poles, across the date line, or off the globe.
class GeoPruningTest {
  private static final int QUERIES = Integer.getInteger("isinglass.filters", 2_000) / 10;
  private static final double[] LONGITUDES = {0, 5, 90, 179.9, 180, -180, -179.9, 360, -540, 1e17};
  private static final double[] LATITUDES = {0, 1e-9, 53, -53, 89, 89.99, 90, -89.99, -90, 91};

  @TempDir Path data;

  private final Random random = new Random(Long.getLong("isinglass.seed", 1));
  private final List<List<Object>> rows = new ArrayList<>();

  @Test
  void filtersAndNearestNeighboursAreAsWithoutHooks() {
    for (int group = 0; group < 100; group++) {
      double lon = LONGITUDES[group / 10];
      double lat = LATITUDES[group % 10];
      for (int row = 0; row < 3; row++) {
        rows.add(Arrays.asList((long) rows.size(), near(lon), near(lat)));
      }
    }
    Schema schema =
        Schema.of(
            new Field("id", DataType.BIGINT),
            new Field("lon", DataType.DOUBLE),
            new Field("lat", DataType.DOUBLE));
    ParquetFixtures.write(data.resolve("t.parquet"), schema, 3, rows);

    int pruned = 0;
    try (Lab lab = new Lab(data)) {
      for (int query = 0; query < QUERIES; query++) {
        pruned += lab.checked("SELECT id FROM t " + clause(lab)).prunedAny() ? 1 : 0;
      }
    }
    assertThat(pruned).isGreaterThan(QUERIES / 2);
  }

  private String clause(Lab lab) {
    String centre = place();
    String distance =
        random.nextBoolean()
            ? "geo_distance_km(lon, lat, " + centre + ")"
            : "geo_distance_km(" + centre + ", lon, lat)";
    return switch (random.nextInt(6)) {
      case 0 -> "ORDER BY " + distance + (random.nextBoolean() ? " DESC" : "") + " LIMIT 4";
      case 1 -> "WHERE geo_in_box(lon, lat, " + centre + ", " + place() + ")";
      default -> {
        // Some row lies on the very edge of the circle.
        Object radius =
            lab.plain("SELECT geo_distance_km(" + place() + ", " + centre + ")")
                .column()
                .getFirst();
        yield "WHERE %s %s CAST('%s' AS DOUBLE)%s"
            .formatted(
                distance,
                List.of("<=", "<=", "=", ">=").get(random.nextInt(4)),
                radius,
                random.nextBoolean() ? " AND lon BETWEEN -600 AND 400" : "");
      }
    };
  }

  private String place() {
    List<Object> row = rows.get(random.nextInt(rows.size()));
    return "CAST('%s' AS DOUBLE), CAST('%s' AS DOUBLE)".formatted(row.get(1), row.get(2));
  }

  private double near(double degrees) {
    return switch (random.nextInt(30) / 7) {
      case 0, 1 -> degrees;
      case 2 -> degrees + (random.nextBoolean() ? 1 : -1) * Math.ulp(degrees);
      case 3 -> degrees + random.nextGaussian();
      default -> random.nextBoolean() ? Double.NaN : Double.NEGATIVE_INFINITY;
    };
  }
}
