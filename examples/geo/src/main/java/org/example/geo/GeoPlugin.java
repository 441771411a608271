package org.example.geo;

import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Distances, boxes and polygons over longitude and latitude in degrees. */
public final class GeoPlugin implements Plugin {
  @Override
  public String name() {
    return "geo";
  }

  @Override
  public String version() {
    return "1.0";
  }

  @Override
  public String description() {
    return "Distances, boxes and polygons over longitude and latitude.";
  }

  @Override
  public List<ScalarFunction> functions() {
    ScalarFunction distance = Distance.function();
    ScalarFunction inBox = InBox.function();
    List<ScalarFunction> inPolygon = Geometries.TYPES.stream().map(InPolygon::function).toList();
    List<ScalarFunction> functions = new ArrayList<>(List.of(distance, inBox));
    functions.addAll(inPolygon);
    for (SqlType type : Geometries.TYPES) {
      Object point = Geometries.sample(type, "POINT (3 51)");
      functions.add(Points.coordinate(0, type));
      functions.add(Points.coordinate(1, type));
      functions.add(Points.overload(distance, type, 1, point, 5.0, 53.0));
      functions.add(Points.overload(distance, type, 2, point, point));
      functions.add(Points.overload(inBox, type, 1, point, 2.0, 50.0, 8.0, 56.0));
      for (ScalarFunction function : inPolygon) {
        Object polygon = Geometries.sample(function.argumentType(2), InPolygon.TRIANGLE);
        functions.add(Points.overload(function, type, 1, point, polygon));
      }
    }
    return functions;
  }
}
