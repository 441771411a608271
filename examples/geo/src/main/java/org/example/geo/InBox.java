package org.example.geo;

import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DOUBLE;

import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** A closed box, which crosses the date line when its west edge is east of its east edge. */
final class InBox {
  private InBox() {}

  static ScalarFunction function() {
    return ScalarFunction.named("geo_in_box")
        .description("Whether the point is in the closed box; west > east crosses the date line")
        .args(DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE)
        .argNames("lon", "lat", "west", "south", "east", "north")
        .returns(BOOLEAN)
        .sample(179.0, 0.0, 170.0, -10.0, -170.0, 10.0)
        .implies(InBox::implies)
        .ofDoublesPredicate(v -> inLongitudes(v[0], v[2], v[4]) && v[1] >= v[3] && v[1] <= v[5]);
  }

  private static boolean inLongitudes(double lon, double west, double east) {
    return west > east ? lon >= west || lon <= east : lon >= west && lon <= east;
  }

  private static Optional<Implication> implies(List<Expr> args) {
    Expr lon = args.get(0);
    Expr west = args.get(2);
    Expr east = args.get(4);
    // Edges that vary may cross the line in some rows; the OR holds either way.
    boolean plain = west.asDouble().orElse(Double.NaN) <= east.asDouble().orElse(Double.NaN);
    Expr longitudes = plain ? lon.between(west, east) : lon.atLeast(west).or(lon.atMost(east));
    return Implication.necessary(longitudes.and(args.get(1).between(args.get(3), args.get(5))));
  }
}
