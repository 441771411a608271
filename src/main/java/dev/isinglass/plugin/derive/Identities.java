package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.ABSOLUTE;
import static dev.isinglass.plugin.derive.TermOperation.ADD;
import static dev.isinglass.plugin.derive.TermOperation.COSINE;
import static dev.isinglass.plugin.derive.TermOperation.MULTIPLY;
import static dev.isinglass.plugin.derive.TermOperation.NEAR;
import static dev.isinglass.plugin.derive.TermOperation.SINE;
import static dev.isinglass.plugin.derive.TermOperation.SUBTRACT;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Sums and products of reals, in forms whose ranges are tighter. Ranges forget that two operands
/// are one value: they take `x * x` over [-1, 2] for [-2, 4].
final class Identities {
  private static final int DEEPEST_PRODUCT = 6;

  /// Above the rounding of a dozen operations on values within ±2.
  private static final double ROUNDING = 2e-14;

  private final Terms terms;

  Identities(Terms terms) {
    this.terms = terms;
  }

  /// A factor of both sides is replaced in each by its magnitude, which changes no bit of the
  /// result: `(c * x) * x` is `(c * |x|) * |x|`.
  Term product(Term left, Term right) {
    List<Term> others = factors(right);
    for (Term factor : factors(left)) {
      if (!factor.isConstant() && !factor.is(ABSOLUTE)) {
        for (Term other : others) {
          if (other.base().equals(factor.base())) {
            return terms.of(
                MULTIPLY,
                withMagnitude(left, factor, DEEPEST_PRODUCT),
                withMagnitude(right, other, DEEPEST_PRODUCT));
          }
        }
      }
    }
    return terms.of(MULTIPLY, left, right);
  }

  Term sum(Term left, Term right) {
    Term sum = terms.of(ADD, left, right);
    return byLawOfCosines(sum, factors(left), factors(right))
        .or(() -> byLawOfCosines(sum, factors(right), factors(left)))
        .orElse(sum);
  }

  /// `sin p sin q + cos p cos q cos r` is `cos(p - q) - cos p cos q (1 - cos r)`. In the first
  /// form the changes of two large parts cancel, and ranges five degrees wide put a distance out
  /// by a thousand kilometres or more.
  private Optional<Term> byLawOfCosines(Term sum, List<Term> sines, List<Term> cosines) {
    if (sines.size() != 2 || cosines.size() != 3) {
      return Optional.empty();
    }
    for (int first = 0; first < 3; first++) {
      for (int step = 1; step < 3; step++) {
        int second = (first + step) % 3;
        Term across = cosines.get(3 - first - second);
        Optional<Term> p = angle(sines.get(0), cosines.get(first));
        Optional<Term> q = angle(sines.get(1), cosines.get(second));
        if (p.isPresent() && q.isPresent() && across.is(COSINE)) {
          Term one = terms.real(1);
          Term gap = terms.of(SUBTRACT, p.get(), q.get());
          Term weight = terms.of(MULTIPLY, cosines.get(first), cosines.get(second));
          Term loss = terms.of(MULTIPLY, weight, terms.of(SUBTRACT, one, across));
          Term size = terms.of(ADD, one, terms.of(ABSOLUTE, gap));
          return Optional.of(
              terms.of(
                  NEAR,
                  sum,
                  terms.of(SUBTRACT, terms.of(COSINE, gap), loss),
                  terms.of(MULTIPLY, size, terms.real(ROUNDING))));
        }
      }
    }
    return Optional.empty();
  }

  /// The angle of which these are the sine and the cosine.
  private Optional<Term> angle(Term sine, Term cosine) {
    if (sine.isConstant() && cosine.isConstant()) {
      double y = sine.realValue();
      double x = cosine.realValue();
      return Math.abs(Math.hypot(x, y) - 1) < ROUNDING / 20
          ? Optional.of(terms.real(Math.atan2(y, x)))
          : Optional.empty();
    }
    return sine.is(SINE)
            && cosine.is(COSINE)
            && sine.operand(0).base().equals(cosine.operand(0).base())
        ? Optional.of(sine.operand(0))
        : Optional.empty();
  }

  private static List<Term> factors(Term product) {
    List<Term> factors = new ArrayList<>();
    collect(product, DEEPEST_PRODUCT, factors);
    return factors;
  }

  private static void collect(Term product, int depth, List<Term> factors) {
    if (depth > 0 && product.is(MULTIPLY)) {
      product.operands().forEach(operand -> collect(operand, depth - 1, factors));
    } else {
      factors.add(product);
    }
  }

  /// The product with one occurrence of the factor replaced; the product itself if it has none.
  private Term withMagnitude(Term product, Term factor, int depth) {
    if (product.equals(factor)) {
      return terms.of(ABSOLUTE, factor);
    }
    if (depth == 0 || !product.is(MULTIPLY)) {
      return product;
    }
    Term left = withMagnitude(product.operand(0), factor, depth - 1);
    return left.equals(product.operand(0))
        ? terms.of(MULTIPLY, left, withMagnitude(product.operand(1), factor, depth - 1))
        : terms.of(MULTIPLY, left, product.operand(1));
  }
}
