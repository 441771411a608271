package dev.isinglass.plugin;

import static dev.isinglass.sdk.Hooks.hooksOf;
import static dev.isinglass.sdk.Interval.point;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Verification;
import dev.isinglass.sdk.Verifier;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExamplePluginsTest {
  private static final double KM_PER_DEGREE = 6371.0088 * Math.PI / 180;

  private static ScalarFunction function(String name) {
    return TestPlugins.examples().lookup(name).getFirst().function();
  }

  private static Interval range(double low, double high) {
    return Interval.of(low, high).values();
  }

  private static List<Interval> near(Interval lon, double lon2, double lat2, double km) {
    return hooksOf(function("geo_distance_km"))
        .propagate(range(0, km), lon, Interval.all(DOUBLE), point(lon2), point(lat2))
        .orElseThrow();
  }

  @Test
  void everyHookIsExercisedAndHolds() {
    List<ScalarFunction> functions =
        TestPlugins.examples().installed().stream().map(InstalledFunction::function).toList();
    Verifier thorough = Verifier.standard().withEffort(20_000, Duration.ofMinutes(2));
    assertThat(thorough.verify(functions)).isEqualTo(new Verification(List.of(), List.of()));
  }

  @Test
  void theValuesAreAsDocumented() {
    assertThat(function("example_add_one").call(1.5)).isEqualTo(2.5);
    assertThat(function("example_hypot").call(3, -4)).isEqualTo(5.0);
    assertThat(function("example_hypot").call(3, null)).isNull();
    assertThat(function("example_or_zero").call((Object) null)).isEqualTo(0.0);
    assertThat(function("example_in_box").call(2, 56, 2, 50, 8, 56)).isEqualTo(true);
    assertThat(function("example_in_box").call(179, 0, 170, -1, -170, 1)).isEqualTo(false);
    assertThat(function("geo_in_box").call(179, 0, 170, -1, -170, 1)).isEqualTo(true);
    assertThat(function("geo_in_box").call(0, 0, 170, -1, -170, 1)).isEqualTo(false);
    assertThat((Double) function("geo_distance_km").call(179, 0, -179, 0))
        .isCloseTo(2 * KM_PER_DEGREE, within(1e-6));
    assertThat((Double) function("geo_distance_km").call(0, 91, 0, 0)).isNaN();
  }

  @Test
  void hypotBoundsAreTightAwayFromTheOrigin() {
    Interval bounds =
        hooksOf(function("example_hypot")).bounds(range(3, 6), range(-8, -4)).orElseThrow();
    assertThat(bounds.lowDouble()).isCloseTo(5, within(1e-9));
    assertThat(bounds.highDouble()).isCloseTo(10, within(1e-9));
  }

  @Test
  void aPolygonIncludesItsEdgeAndImpliesItsBox() {
    ScalarFunction inPolygon = function("geo_in_polygon");
    String triangle = "POLYGON ((2 50, 8 50, 2 56, 2 50))";
    assertThat(inPolygon.call(5, 53, triangle)).isEqualTo(true);
    assertThat(inPolygon.call(8, 56, triangle)).isEqualTo(false);
    assertThatThrownBy(() -> inPolygon.call(0, 0, "POLYGON ((")).hasMessageContaining("WKT");
    Expr lon = Expr.column("lon", DOUBLE);
    Expr lat = Expr.column("lat", DOUBLE);
    assertThat(hooksOf(inPolygon).implies(lon, lat, Expr.literal(triangle)).orElseThrow())
        .asString()
        .contains("lon >= 2.0 AND lon <= 8.0", "lat >= 50.0 AND lat <= 56.0");
  }

  @Test
  void distanceBoundsAreTightAcrossTheDateLineAndThePole() {
    Interval across =
        hooksOf(function("geo_distance_km"))
            .bounds(range(-179, -170), point(0.0), point(179.0), point(0.0))
            .orElseThrow();
    assertThat(across.lowDouble()).isCloseTo(2 * KM_PER_DEGREE, within(0.01));
    assertThat(across.highDouble()).isCloseTo(11 * KM_PER_DEGREE, within(0.01));
    Interval overThePole =
        hooksOf(function("geo_distance_km"))
            .bounds(point(180.0), range(80, 85), point(0.0), point(88.0))
            .orElseThrow();
    assertThat(overThePole.lowDouble()).isCloseTo(7 * KM_PER_DEGREE, within(0.01));
    assertThat(overThePole.mayBeNaN() || overThePole.mayBeNull()).isFalse();
  }

  @Test
  void distancePropagatesToLatitudeAndWhereItCanToLongitude() {
    Interval world = range(-180, 180);
    List<Interval> equator = near(world, 5, 0, KM_PER_DEGREE);
    assertThat(equator.get(0).lowDouble()).isCloseTo(4, within(0.001));
    assertThat(equator.get(1).highDouble()).isCloseTo(1, within(0.001));
    assertThat(near(world, 179.5, 0, KM_PER_DEGREE).get(0)).isEqualTo(world);
    assertThat(near(world, 0, 89.5, KM_PER_DEGREE).get(0)).isEqualTo(world);
    assertThat(near(Interval.all(DOUBLE), 5, 0, KM_PER_DEGREE).get(0).contains(365.0)).isTrue();
  }
}
