package org.example.geo;

import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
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
    return List.of(Distance.function(), InBox.function(), InPolygon.function());
  }
}
