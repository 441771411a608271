package org.example.geo;

import static dev.isinglass.sdk.SqlType.DOUBLE;

import dev.isinglass.sdk.ColumnView;
import dev.isinglass.sdk.ColumnWriter;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** The great-circle distance. Longitudes wrap, so -10 and 350 are one meridian. */
final class Distance {
  private static final double RADIUS_KM = 6371.0088;
  private static final Interval LATITUDES = Interval.of(-90.0, 90.0).values();

  /** Beyond this many degrees, rounding makes a longitude too vague for the hooks to place. */
  private static final double LARGEST_LONGITUDE = 1e5;

  private Distance() {}

  static ScalarFunction function() {
    return ScalarFunction.named("geo_distance_km")
        .description("The haversine distance in km; NaN for a latitude beyond a pole")
        .args(DOUBLE, DOUBLE, DOUBLE, DOUBLE)
        .argNames("lon1", "lat1", "lon2", "lat2")
        .returns(DOUBLE)
        // Between opposite points, the formula's rounding grows to some decimetres.
        .tolerance(0.002, 0)
        .sample(179.5, 10.0, -179.5, 10.0)
        .sample(0.0, 88.0, 180.0, 89.0)
        .sample(5.0, 53.0, -175.0, -53.0)
        .bounds(Distance::bounds)
        .propagate(Distance::propagate)
        .ofBatch(Distance::evaluate);
  }

  private static void evaluate(List<ColumnView> args, ColumnWriter result, int from, int to) {
    ColumnView lon1 = args.get(0);
    ColumnView lat1 = args.get(1);
    ColumnView lon2 = args.get(2);
    ColumnView lat2 = args.get(3);
    // The second point is usually a constant, so its cosine is kept from row to row.
    double second = Double.NaN;
    double cosineOfSecond = Double.NaN;
    for (int row = from; row < to; row++) {
      if (lat2.getDouble(row) != second) {
        second = lat2.getDouble(row);
        cosineOfSecond = cosine(second);
      }
      double first = lat1.getDouble(row);
      double across = cosine(first) * cosineOfSecond;
      double gap = lon2.getDouble(row) - lon1.getDouble(row);
      result.setDouble(row, kilometres(haversine(second - first) + across * haversine(gap)));
    }
  }

  private static Optional<Interval> bounds(List<Interval> args) {
    Optional<Interval> lat1 = args.get(1).intersect(LATITUDES);
    Optional<Interval> lat2 = args.get(3).intersect(LATITUDES);
    if (lat1.isEmpty() || lat2.isEmpty()) {
      return Optional.of(Interval.point(Double.NaN));
    }
    Interval gap = args.get(2).subtract(args.get(0));
    boolean placed = isPlaced(gap);
    double narrowest = placed ? separation(gap, 0) : 0;
    double fromOpposite = placed ? separation(gap, 180) : 0;
    double near = nearest(lat1.get(), lat2.get(), narrowest);
    // The farthest point from a place is the nearest to its antipode.
    double far = Math.PI * RADIUS_KM - nearest(lat1.get(), lat2.get().negate(), fromOpposite);
    boolean mayBeNaN =
        !placed || !LATITUDES.encloses(args.get(1)) || !LATITUDES.encloses(args.get(3));
    return Optional.of(Interval.of(Math.min(near, far), Math.max(near, far), false, mayBeNaN));
  }

  private static Optional<List<Interval>> propagate(Interval output, List<Interval> args) {
    double reach = Math.toDegrees(Math.max(0, output.highDouble()) / RADIUS_KM);
    Interval around = Interval.of(-reach, reach).values();
    return Optional.of(
        List.of(
            longitudes(args.get(0), args.get(2), args.get(3), reach),
            onEarth(args.get(3).add(around)),
            longitudes(args.get(2), args.get(0), args.get(1), reach),
            onEarth(args.get(1).add(around))));
  }

  private static Interval onEarth(Interval latitudes) {
    return latitudes.intersect(LATITUDES).orElse(Interval.empty(DOUBLE));
  }

  /** The part of a range of longitudes that is within reach, in degrees, of the other point. */
  private static Interval longitudes(Interval own, Interval lon, Interval lat, double reach) {
    double latitude = lat.abs().highDouble();
    if (latitude + reach >= 90 || !isPlaced(own) || !isPlaced(lon)) {
      return own.values();
    }
    double sine = Math.min(1, Math.sin(Math.toRadians(reach)) / cosine(latitude));
    double width = Math.toDegrees(Math.asin(sine));
    double west = lon.lowDouble() - width;
    double east = lon.highDouble() + width;
    // The window repeats every turn: take the first and the last copy that touch the range.
    double firstTurn = Math.ceil((own.lowDouble() - east) / 360);
    double lastTurn = Math.floor((own.highDouble() - west) / 360);
    return firstTurn > lastTurn
        ? Interval.empty(DOUBLE)
        : Interval.of(west + 360 * firstTurn, east + 360 * lastTurn).values();
  }

  private static boolean isPlaced(Interval degrees) {
    return degrees.lowDouble() > -LARGEST_LONGITUDE && degrees.highDouble() < LARGEST_LONGITUDE;
  }

  /** The smallest angle between a range of longitudes and a meridian. */
  private static double separation(Interval degrees, double meridian) {
    double below = meridian + 360 * Math.floor((degrees.highDouble() - meridian) / 360);
    return Math.max(0, Math.min(degrees.lowDouble() - below, below + 360 - degrees.highDouble()));
  }

  /** The shortest distance between two arcs of meridians that are {@code gap} degrees apart. */
  private static double nearest(Interval first, Interval second, double gap) {
    double across = haversine(gap);
    // It starts at an end of one of them.
    double least = nearestTo(second.lowDouble(), first, across);
    if (!second.isPoint()) {
      least = Math.min(least, nearestTo(second.highDouble(), first, across));
      least = Math.min(least, nearestTo(first.lowDouble(), second, across));
      least = Math.min(least, nearestTo(first.highDouble(), second, across));
    }
    return kilometres(least);
  }

  /** The least haversine from a point to an arc: at an end, or at the foot of the perpendicular. */
  private static double nearestTo(double latitude, Interval arc, double across) {
    double cosine = cosine(latitude);
    double foot =
        Math.toDegrees(Math.atan2(Math.sin(Math.toRadians(latitude)), cosine * (1 - 2 * across)));
    double south = arc.lowDouble();
    double north = arc.highDouble();
    double weight = cosine * across;
    if (foot >= south && foot <= north) {
      return haversine(foot - latitude) + weight * cosine(foot);
    }
    return Math.min(
        haversine(south - latitude) + weight * cosine(south),
        haversine(north - latitude) + weight * cosine(north));
  }

  private static double cosine(double latitude) {
    return Math.abs(latitude) <= 90 ? Math.cos(Math.toRadians(latitude)) : Double.NaN;
  }

  private static double haversine(double degrees) {
    double sine = Math.sin(Math.toRadians(degrees) / 2);
    return sine * sine;
  }

  private static double kilometres(double haversine) {
    return 2 * RADIUS_KM * Math.asin(Math.sqrt(Math.min(1, haversine)));
  }
}
