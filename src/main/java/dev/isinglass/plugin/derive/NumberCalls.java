package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.ABSOLUTE;
import static dev.isinglass.plugin.derive.TermOperation.ADD;
import static dev.isinglass.plugin.derive.TermOperation.EXACT;
import static dev.isinglass.plugin.derive.TermOperation.IS_NAN;
import static dev.isinglass.plugin.derive.TermOperation.LESS;
import static dev.isinglass.plugin.derive.TermOperation.MAXIMUM;
import static dev.isinglass.plugin.derive.TermOperation.MINIMUM;
import static dev.isinglass.plugin.derive.TermOperation.MULTIPLY;
import static dev.isinglass.plugin.derive.TermOperation.NEGATE;
import static dev.isinglass.plugin.derive.TermOperation.OVERFLOWS;
import static dev.isinglass.plugin.derive.TermOperation.SUBTRACT;

import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The static methods of `Math`, `StrictMath` and the boxes that take and give numbers.
final class NumberCalls {
  private final Terms terms;
  private final JavaArithmetic arithmetic;

  NumberCalls(Terms terms) {
    this.terms = terms;
    arithmetic = new JavaArithmetic(terms);
  }

  /// Empty for a method of which nothing is known.
  ///
  /// @param arguments at least one
  Optional<Term> call(Branch branch, MethodReference method, List<Term> arguments) {
    TypeKind kind = TypeKind.from(method.descriptor().returnType());
    Term x = arguments.getFirst();
    Term y = arguments.getLast();
    return Optional.ofNullable(
        switch (method.name()) {
          case "abs" -> arithmetic.fit(kind, terms.of(ABSOLUTE, x));
          case "min" -> terms.of(MINIMUM, x, y);
          case "max" -> terms.of(MAXIMUM, x, y);
          case "sum" -> arithmetic.fit(kind, terms.of(ADD, x, y));
          case "clamp" -> clamp(branch, x, arguments.get(1), y);
          case "compare" -> compare(x, y);
          default ->
              x.isReal()
                  ? ofReals(method, kind, arguments)
                  : ofWholes(branch, method.name(), kind, x, y);
        });
  }

  private @Nullable Term ofReals(MethodReference method, TypeKind kind, List<Term> arguments) {
    boolean strict = method.owner() == StrictMath.class;
    long tag = strict ? 1 : 0;
    Term x = arguments.getFirst();
    Term y = arguments.getLast();
    Term magnitude = terms.of(ABSOLUTE, x);
    Term infinity = terms.real(Double.POSITIVE_INFINITY);
    return switch (method.name()) {
      case "sin" -> terms.tagged(TermOperation.SINE, tag, x);
      case "cos" -> terms.tagged(TermOperation.COSINE, tag, x);
      case "tan" -> terms.tagged(TermOperation.TANGENT, tag, x);
      case "cosh" -> terms.curve(Curve.HYPERBOLIC_COSINE, strict, magnitude);
      case "pow" -> terms.tagged(TermOperation.POWER, tag, x, y);
      case "atan2" -> terms.tagged(TermOperation.ARCTANGENT, tag, x, y);
      case "hypot" -> terms.tagged(TermOperation.HYPOTENUSE, tag, magnitude, terms.of(ABSOLUTE, y));
      // A float's would be rounded twice.
      case "fma" ->
          kind == TypeKind.DOUBLE
              ? terms.of(TermOperation.FUSED_MULTIPLY_ADD, x, arguments.get(1), y)
              : null;
      case "round" -> {
        Term rounded = terms.of(TermOperation.ROUND, x);
        yield kind == TypeKind.INT ? arithmetic.clampToInt(rounded) : rounded;
      }
      case "copySign" -> {
        // Ranges do not know the sign of a zero or of NaN.
        Term positive = terms.or(terms.of(LESS, terms.real(0), y), terms.anyTruth());
        Term keeps = terms.and(terms.not(terms.of(LESS, y, terms.real(0))), positive);
        yield terms.select(keeps, magnitude, terms.of(NEGATE, magnitude));
      }
      case "isNaN" -> terms.of(IS_NAN, x);
      case "isInfinite" -> terms.equal(magnitude, infinity);
      case "isFinite" ->
          terms.and(terms.of(LESS, x, infinity), terms.of(LESS, terms.of(NEGATE, infinity), x));
      default ->
          Curve.named(method.name()).map(curve -> terms.curve(curve, strict, x)).orElse(null);
    };
  }

  private @Nullable Term ofWholes(Branch branch, String name, TypeKind kind, Term x, Term y) {
    return switch (name) {
      case "floorDiv" ->
          arithmetic.fit(kind, arithmetic.divide(branch, TermOperation.FLOOR_DIVIDE, x, y));
      case "floorMod" -> arithmetic.divide(branch, TermOperation.FLOOR_MODULO, x, y);
      case "signum" -> compare(x, terms.whole(0));
      case "addExact" -> exact(branch, kind, ADD, x, y);
      case "subtractExact" -> exact(branch, kind, SUBTRACT, x, y);
      case "multiplyExact" -> exact(branch, kind, MULTIPLY, x, y);
      case "incrementExact" -> exact(branch, kind, ADD, x, terms.whole(1));
      case "decrementExact" -> exact(branch, kind, SUBTRACT, x, terms.whole(1));
      case "negateExact" -> exact(branch, kind, SUBTRACT, terms.whole(0), x);
      case "absExact" -> terms.of(ABSOLUTE, exact(branch, kind, SUBTRACT, terms.whole(0), x));
      case "toIntExact" -> exact(branch, kind, ADD, x, terms.whole(0));
      default -> null;
    };
  }

  private Term exact(Branch branch, TypeKind kind, TermOperation operation, Term x, Term y) {
    branch.require(terms.not(terms.tagged(operation, OVERFLOWS, x, y)));
    Term result = terms.tagged(operation, EXACT, x, y);
    return kind == TypeKind.INT
        ? arithmetic.requireBetween(branch, result, Integer.MIN_VALUE, Integer.MAX_VALUE)
        : result;
  }

  /// It throws unless the limits are in order, for which -0.0 is under 0.0.
  private Term clamp(Branch branch, Term value, Term least, Term greatest) {
    branch.require(terms.of(TermOperation.AT_MOST, least, greatest));
    if (value.isReal()) {
      branch.require(terms.of(TermOperation.AT_MOST, compare(least, greatest), terms.whole(0)));
    }
    return terms.of(MINIMUM, greatest, terms.of(MAXIMUM, value, least));
  }

  /// As `Long.compare` and `Double.compare`, for which NaN is greatest and -0.0 is under 0.0.
  private Term compare(Term x, Term y) {
    Term one = terms.whole(1);
    Term zero = terms.whole(0);
    Term minusOne = terms.whole(-1);
    Term tie = zero;
    if (x.isReal()) {
      Term zeros =
          terms.select(terms.anyTruth(), one, terms.select(terms.anyTruth(), zero, minusOne));
      Term numbers = terms.select(terms.equal(x, terms.real(0)), zeros, zero);
      Term second = terms.of(IS_NAN, y);
      tie =
          terms.select(
              terms.of(IS_NAN, x), terms.not(second), terms.select(second, minusOne, numbers));
    }
    return terms.select(
        terms.of(LESS, x, y), minusOne, terms.select(terms.of(LESS, y, x), one, tie));
  }
}
