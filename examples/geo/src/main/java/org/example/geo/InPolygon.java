package org.example.geo;

import static dev.isinglass.sdk.Expr.literal;
import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static dev.isinglass.sdk.SqlType.VARCHAR;

import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.ColumnView;
import dev.isinglass.sdk.ColumnWriter;
import dev.isinglass.sdk.Constants;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.Polygonal;

/** A polygon in the plane of longitude and latitude, parsed and indexed by JTS. */
final class InPolygon {
  static final String TRIANGLE = "POLYGON ((2 50, 8 50, 2 56, 2 50))";

  private final Envelope box;
  private final IndexedPointInAreaLocator locator;

  private InPolygon(Object polygon) {
    Geometry geometry = Geometries.read(polygon);
    if (!(geometry instanceof Polygonal)) {
      throw new IllegalArgumentException("Expected a polygon, not a " + geometry.getGeometryType());
    }
    box = geometry.getEnvelopeInternal();
    locator = new IndexedPointInAreaLocator(geometry);
  }

  static ScalarFunction function(SqlType type) {
    return ScalarFunction.named("geo_in_polygon")
        .description("Whether the point is in or on a WKT or WKB polygon or multipolygon")
        .args(DOUBLE, DOUBLE, type)
        .argNames("lon", "lat", type == VARCHAR ? "wkt" : "wkb")
        .returns(BOOLEAN)
        .sample(3.0, 51.0, Geometries.sample(type, TRIANGLE))
        .sample(0.0, 0.0, Geometries.sample(type, "POLYGON EMPTY"))
        .implies(InPolygon::implies)
        .ofPrepared(InPolygon::prepare);
  }

  private static Optional<Implication> implies(List<Expr> args) {
    return args.get(2)
        .constant(Object.class)
        .map(InPolygon::new)
        .flatMap(polygon -> Implication.necessary(polygon.inBox(args.get(0), args.get(1))));
  }

  /** A constant polygon is parsed once per query. */
  private static BatchBody prepare(Constants constants) {
    Optional<Object> polygon = constants.get(2, Object.class);
    return polygon.isPresent()
        ? new InPolygon(polygon.get())::evaluate
        : InPolygon::evaluateVarying;
  }

  private static void evaluateVarying(List<ColumnView> args, ColumnWriter out, int from, int to) {
    int start = from;
    while (start < to) {
      Object polygon = args.get(2).get(start);
      int end = start + 1;
      while (end < to && Objects.deepEquals(args.get(2).get(end), polygon)) {
        end++;
      }
      new InPolygon(polygon).evaluate(args, out, start, end);
      start = end;
    }
  }

  private void evaluate(List<ColumnView> args, ColumnWriter out, int from, int to) {
    ColumnView lon = args.get(0);
    ColumnView lat = args.get(1);
    Coordinate point = new Coordinate();
    for (int row = from; row < to; row++) {
      point.x = lon.getDouble(row);
      point.y = lat.getDouble(row);
      out.setBoolean(row, box.covers(point) && locator.locate(point) != Location.EXTERIOR);
    }
  }

  private Expr inBox(Expr lon, Expr lat) {
    if (box.isNull()) {
      return literal(false);
    }
    return lon.between(literal(box.getMinX()), literal(box.getMaxX()))
        .and(lat.between(literal(box.getMinY()), literal(box.getMaxY())));
  }
}
