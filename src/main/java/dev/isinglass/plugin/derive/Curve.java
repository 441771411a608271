package dev.isinglass.plugin.derive;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/// The functions of `Math` that are monotonic where they are not NaN.
@SuppressWarnings("ImmutableEnumChecker") // Each function is a reference to a pure method.
enum Curve {
  SQUARE_ROOT("sqrt", Math::sqrt, true, 0, POSITIVE_INFINITY),
  FLOOR("floor", Math::floor, true),
  CEILING("ceil", Math::ceil, true),
  NEAREST("rint", Math::rint, true),
  SIGN("signum", Math::signum, true),
  RADIANS("toRadians", Math::toRadians, true),
  DEGREES("toDegrees", Math::toDegrees, true),
  CUBE_ROOT("cbrt", Math::cbrt, false),
  EXPONENTIAL("exp", Math::exp, false),
  EXPONENTIAL_LESS_ONE("expm1", Math::expm1, false),
  LOGARITHM("log", Math::log, false, 0, POSITIVE_INFINITY),
  COMMON_LOGARITHM("log10", Math::log10, false, 0, POSITIVE_INFINITY),
  LOGARITHM_OF_ONE_MORE("log1p", Math::log1p, false, -1, POSITIVE_INFINITY),
  ARCSINE("asin", Math::asin, false, -1, 1),
  ARCCOSINE("acos", Math::acos, false, -1, 1),
  ARCTANGENT("atan", Math::atan, false),
  HYPERBOLIC_SINE("sinh", Math::sinh, false),
  /// To be applied to a magnitude.
  HYPERBOLIC_COSINE("cosh", Math::cosh, false, 0, POSITIVE_INFINITY),
  HYPERBOLIC_TANGENT("tanh", Math::tanh, false);

  private static final Curve[] ALL = values();

  private final String method;
  private final DoubleUnaryOperator function;

  /// Whether the specification fixes every bit of the result.
  final boolean exact;

  final double first;
  final double last;

  Curve(String method, DoubleUnaryOperator function, boolean exact) {
    this(method, function, exact, NEGATIVE_INFINITY, POSITIVE_INFINITY);
  }

  Curve(String method, DoubleUnaryOperator function, boolean exact, double first, double last) {
    this.method = method;
    this.function = function;
    this.exact = exact;
    this.first = first;
    this.last = last;
  }

  static Optional<Curve> named(String method) {
    return Arrays.stream(ALL).filter(curve -> curve.method.equals(method)).findFirst();
  }

  static Curve ofTag(long tag) {
    return ALL[(int) (tag / 2)];
  }

  long tag(boolean strict) {
    return 2L * Arrays.asList(ALL).indexOf(this) + (strict ? 1 : 0);
  }

  double at(double x) {
    return function.applyAsDouble(x);
  }
}
