package org.example.geo;

import static dev.isinglass.sdk.SqlType.DOUBLE;

import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.ColumnView;
import dev.isinglass.sdk.Constants;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Point;

/** Points as WKT or WKB, in place of a longitude and a latitude. */
final class Points {
  private static final List<String> AXES = List.of("lon", "lat");

  private Points() {}

  /** {@code geo_lon} for axis 0, and {@code geo_lat} for axis 1. */
  static ScalarFunction coordinate(int axis, SqlType type) {
    return ScalarFunction.named("geo_" + AXES.get(axis))
        .description("A coordinate of a WKT or WKB point; NaN if the point is empty")
        .args(type)
        .argNames("point")
        .returns(DOUBLE)
        .ofRow(row -> place(row.get(0)).getOrdinate(axis));
  }

  /**
   * An overload that takes a point for each of the function's first pairs of arguments. For WKB its
   * Exact rule is the function itself, of the points' coordinates, so that function's hooks apply.
   * Text is too slow to parse once for each coordinate.
   *
   * @param sample a row for the overload
   */
  static ScalarFunction overload(
      ScalarFunction function, SqlType type, int points, Object... sample) {
    List<SqlType> types = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int index = 0; index < sample.length; index++) {
      boolean point = index < points;
      types.add(point ? type : function.argumentType(index + points));
      names.add(point ? "point" + (index + 1) : function.argumentName(index + points));
    }
    ScalarFunction.Builder builder =
        ScalarFunction.named(function.name())
            .description(function.description())
            .args(types.toArray(new SqlType[0]))
            .argNames(names.toArray(new String[0]))
            .returns(function.returnType())
            .sample(sample)
            // As in the rule, a malformed point fails even beside a NULL.
            .calledOnNull();
    if (type == SqlType.VARBINARY) {
      builder.implies(args -> rule(function, points, args));
    }
    return builder.ofPrepared(constants -> prepare(function, points, constants));
  }

  private static Optional<Implication> rule(ScalarFunction function, int points, List<Expr> args) {
    List<Expr> spread = new ArrayList<>();
    for (Expr point : args.subList(0, points)) {
      AXES.forEach(axis -> spread.add(new Expr.Call("geo_" + axis, List.of(point))));
    }
    spread.addAll(args.subList(points, args.size()));
    return Implication.exact(new Expr.Call(function.name(), spread));
  }

  private static BatchBody prepare(ScalarFunction function, int points, Constants constants) {
    List<Object> passed = new ArrayList<>();
    for (int index = 0; index < constants.size() + points; index++) {
      boolean coordinate = index < 2 * points;
      passed.add(coordinate ? null : constants.get(index - points, Object.class).orElse(null));
    }
    BatchBody body = function.bind(passed);
    return (args, result, from, to) -> {
      List<ColumnView> spread = new ArrayList<>();
      for (ColumnView point : args.subList(0, points)) {
        Coordinate[] places = new Coordinate[to - from];
        for (int row = from; row < to; row++) {
          places[row - from] = point.isNull(row) ? null : place(point.get(row));
        }
        spread.add(new Ordinates(point, places, from, 0));
        spread.add(new Ordinates(point, places, from, 1));
      }
      spread.addAll(args.subList(points, args.size()));
      body.evaluate(spread, result, from, to);
    };
  }

  private static Coordinate place(Object value) {
    Geometry geometry = Geometries.read(value);
    if (!(geometry instanceof Point point)) {
      throw new IllegalArgumentException("Expected a point, not a " + geometry.getGeometryType());
    }
    return point.isEmpty() ? new Coordinate(Double.NaN, Double.NaN) : point.getCoordinate();
  }

  /** One coordinate of a column of points, from the row {@code first} on. */
  private record Ordinates(ColumnView points, Coordinate[] places, int first, int axis)
      implements ColumnView {
    @Override
    public boolean mayHaveNulls() {
      return points.mayHaveNulls();
    }

    @Override
    public boolean isNull(int row) {
      return points.isNull(row);
    }

    @Override
    public boolean getBoolean(int row) {
      throw new UnsupportedOperationException("A coordinate is a DOUBLE");
    }

    @Override
    public long getLong(int row) {
      throw new UnsupportedOperationException("A coordinate is a DOUBLE");
    }

    @Override
    public double getDouble(int row) {
      return places[row - first].getOrdinate(axis);
    }

    @Override
    public Object get(int row) {
      return isNull(row) ? null : getDouble(row);
    }
  }
}
