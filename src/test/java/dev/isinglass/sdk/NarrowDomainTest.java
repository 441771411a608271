package dev.isinglass.sdk;

import static dev.isinglass.sdk.SqlType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The verifier against hooks that answer only for plausible values, where few random boxes fall.
class NarrowDomainTest {
  private static final List<Interval> SEAWATER =
      List.of(range(2, 42), range(-2.5, 40), range(-10, 12_000));

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void brackishWaterIsDensestInsideItsRangeOfTemperatures(long seed) {
    ScalarFunction sigma = byCorners(SEAWATER, NarrowDomainTest::sigmaTheta, 35.0, 10.0, 1000.0);
    assertThat(Verifier.standard().withSeed(seed).verify(List.of(sigma)).counterexamples())
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-7, 1, 1e7})
  void aPeakIsFoundFarFromTheSampleAtAnyScale(double unit) {
    ScalarFunction peak =
        byCorners(
            List.of(range(500 * unit, 1100 * unit), range(270, 310)),
            v -> v[1] - Math.abs(v[0] / unit - 560),
            1013 * unit,
            288.0);
    assertThat(Verifier.standard().verify(List.of(peak)).counterexamples()).hasSize(1);
  }

  @Test
  void aSoundHookPassesAndItsClaimsAreCounted() {
    ScalarFunction sound = byCorners(SEAWATER, v -> v[0] - v[1] + v[2], 35.0, 10.0, 1000.0);
    ScalarFunction vague =
        ScalarFunction.wrap(sound).bounds(_ -> Optional.of(Interval.all(DOUBLE))).build();
    Examination found = Verifier.standard().examine(List.of(sound, vague));
    assertThat(found.verification().counterexamples()).isEmpty();
    Examination.Effort effort = found.efforts().getFirst();
    assertThat(effort.claims()).isBetween(effort.asked() / 10, effort.asked() / 2);
    assertThat(found.efforts().getLast().claims()).isZero();
  }

  /// Its bounds are right only if the body is monotonic in each argument.
  private static ScalarFunction byCorners(
      List<Interval> domain, ToDoubleFunction<double[]> body, Object... sample) {
    return ScalarFunction.named("f")
        .args(domain.stream().map(_ -> DOUBLE).toArray(SqlType[]::new))
        .returns(DOUBLE)
        .tolerance(1e-9, 1e-12)
        .sample(sample)
        .bounds(
            box ->
                IntStream.range(0, box.size())
                        .allMatch(i -> domain.get(i).encloses(box.get(i).values()))
                    ? IntStream.range(0, 1 << box.size())
                        .mapToObj(corner -> Interval.point(body.applyAsDouble(corner(box, corner))))
                        .reduce(Interval::hull)
                    : Optional.empty())
        .ofDoubles(body);
  }

  private static double[] corner(List<Interval> box, int corner) {
    return IntStream.range(0, box.size())
        .mapToDouble(i -> (corner >> i & 1) == 0 ? box.get(i).lowDouble() : box.get(i).highDouble())
        .toArray();
  }

  /// Density less 1000 at the potential temperature, of salinity, temperature and pressure.
  private static double sigmaTheta(double[] v) {
    double s = v[0];
    double t = v[1] - v[2] / 10 * (3.6504e-4 + v[1] * 8.3198e-5 + (s - 35) * 1.7439e-5);
    double water = 999.842594 + t * (6.793952e-2 + t * (-9.095290e-3 + t * 1.001685e-4));
    double linear = 0.824493 + t * (-4.0899e-3 + t * 7.6438e-5);
    return water + linear * s + (-5.72466e-3 + t * 1.0227e-4) * s * Math.sqrt(s) - 1000;
  }

  private static Interval range(double low, double high) {
    return Interval.of(low, high).values();
  }
}
