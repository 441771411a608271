package dev.isinglass.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.testing.TestEngine;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The `geo` example on points and polygons in WKB, as GeoParquet stores them, and in WKT.
class GeometryArgumentsTest {
  private static TestEngine engine;

  @BeforeAll
  static void store() {
    engine = new TestEngine().withExamples();
    Schema schema =
        Schema.of(new Field("id", DataType.BIGINT), new Field("geometry", DataType.VARBINARY));
    engine.store(
        "places",
        2,
        schema,
        List.of(
            List.of(1L, wkb(ByteOrder.LITTLE_ENDIAN, new int[] {1}, 3, 51)),
            List.of(2L, wkb(ByteOrder.BIG_ENDIAN, new int[] {1}, 3.1, 51)),
            List.of(3L, wkb(ByteOrder.LITTLE_ENDIAN, new int[] {1001}, 40, -10, 5)),
            List.of(4L, wkb(ByteOrder.LITTLE_ENDIAN, new int[] {1}, Double.NaN, Double.NaN)),
            Arrays.asList(5L, null)));
    byte[] triangle = wkb(ByteOrder.LITTLE_ENDIAN, new int[] {3, 1, 4}, 2, 50, 8, 50, 2, 56, 2, 50);
    engine.store("regions", 2, schema, List.of(List.of(1L, triangle)));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          geo_in_polygon(p.geometry, r.geometry); [1, 2]
          geo_in_polygon(p.geometry, 'POLYGON ((2 50, 8 50, 2 56, 2 50))'); [1, 2]
          geo_in_polygon(geo_lon(p.geometry), geo_lat(p.geometry), r.geometry); [1, 2]
          geo_in_polygon('POINT (3 51)', r.geometry) AND p.id = 5; [5]
          geo_in_box(p.geometry, 30, -20, 50, 0); [3]
          geo_distance_km(p.geometry, 3, 51) < 5; [1]
          geo_distance_km(p.geometry, p.geometry) = 0; [1, 2, 3]
          isnan(geo_lat(p.geometry)); [4]
          geo_in_polygon(p.geometry, r.geometry) IS NULL; [5]
          """)
  void aGeometryStandsForItsCoordinates(String condition, String ids) {
    String sql = "SELECT p.id FROM places p, regions r WHERE " + condition + " ORDER BY 1";
    for (QueryOptions options : List.of(QueryOptions.DEFAULT, QueryOptions.PLAIN)) {
      assertThat(engine.query(sql, options).rows().stream().map(List::getFirst).toList())
          .hasToString(ids);
    }
  }

  @Test
  void anotherGeometryIsRefusedByName() {
    assertThatThrownBy(() -> engine.query("SELECT geo_lon(geometry) FROM regions"))
        .hasMessageContaining("Expected a point, not a Polygon");
    assertThatThrownBy(
            () -> engine.query("SELECT geo_in_polygon(0, 0, CAST('POLYGON' AS VARBINARY))"))
        .hasMessageContaining("Malformed WKB");
  }

  /// @param header the geometry's type, then its counts
  private static byte[] wkb(ByteOrder order, int[] header, double... ordinates) {
    ByteBuffer bytes =
        ByteBuffer.allocate(1 + 4 * header.length + 8 * ordinates.length).order(order);
    bytes.put((byte) (order.equals(ByteOrder.LITTLE_ENDIAN) ? 1 : 0));
    Arrays.stream(header).forEach(bytes::putInt);
    DoubleStream.of(ordinates).forEach(bytes::putDouble);
    return bytes.array();
  }
}
