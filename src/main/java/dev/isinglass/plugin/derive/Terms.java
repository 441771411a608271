package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.ANY_TRUTH;
import static dev.isinglass.plugin.derive.TermOperation.ANY_VALUE;
import static dev.isinglass.plugin.derive.TermOperation.CONSTANT;
import static dev.isinglass.plugin.derive.TermOperation.CURVE;
import static dev.isinglass.plugin.derive.TermOperation.EQUAL;
import static dev.isinglass.plugin.derive.TermOperation.IS_NAN;
import static dev.isinglass.plugin.derive.TermOperation.NOT;
import static dev.isinglass.plugin.derive.TermOperation.SELECT;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/// Makes the terms of one body. It shares equal ones and folds constants.
final class Terms {
  private record Shape(TermOperation operation, boolean real, long tag, List<Term> operands) {}

  private final Map<Shape, Term> made = new HashMap<>();

  int count() {
    return made.size();
  }

  Term real(double value) {
    return shared(CONSTANT, true, Double.doubleToRawLongBits(value), List.of());
  }

  Term whole(long value) {
    return shared(CONSTANT, false, value, List.of());
  }

  Term truth(boolean value) {
    return whole(value ? 1 : 0);
  }

  Term leaf(TermOperation operation, boolean real, int position) {
    return shared(operation, real, position, List.of());
  }

  /// A value of which nothing is known, not even that it equals another such.
  Term anyValue(boolean real) {
    return leaf(ANY_VALUE, real, made.size());
  }

  Term anyTruth() {
    return leaf(ANY_TRUTH, false, made.size());
  }

  Term of(TermOperation operation, Term... operands) {
    return tagged(operation, 0, operands);
  }

  Term tagged(TermOperation operation, long tag, Term... operands) {
    boolean real =
        switch (operation) {
          case LESS, AT_MOST, EQUAL, IS_NAN, TRUNCATE, ROUND -> false;
          case TO_DOUBLE, TO_FLOAT -> true;
          default -> operands[0].isReal();
        };
    Term term = shared(operation, real, tag, List.of(operands));
    if (!term.operands().stream().allMatch(Term::isConstant)) {
      return term;
    }
    if (real) {
      OptionalDouble value = foldReal(term);
      return value.isPresent() ? real(value.getAsDouble()) : term;
    }
    OptionalLong value = Formula.wholeValueOf(term);
    return value.isPresent() ? whole(value.getAsLong()) : term;
  }

  /// @param strict whether it is `StrictMath`'s, whose result may differ from `Math`'s
  Term curve(Curve curve, boolean strict, Term operand) {
    return tagged(CURVE, curve.tag(strict), operand);
  }

  Term select(Term condition, Term ifTrue, Term ifFalse) {
    if (condition.isConstant() || ifTrue.equals(ifFalse)) {
      return condition.isWhole(0) ? ifFalse : ifTrue;
    }
    if (ifTrue.isConstant() && ifTrue.isTruth() && ifFalse.isConstant() && ifFalse.isTruth()) {
      return ifTrue.isWhole(1) ? condition : not(condition);
    }
    return shared(SELECT, ifTrue.isReal(), 0, List.of(condition, ifTrue, ifFalse));
  }

  Term not(Term condition) {
    return condition.is(NOT) ? condition.operand(0) : of(NOT, condition);
  }

  /// As Java's `&&`: the second need be defined only where the first is true.
  Term and(Term first, Term second) {
    return select(first, second, truth(false));
  }

  Term or(Term first, Term second) {
    return select(first, truth(true), second);
  }

  Term equal(Term left, Term right) {
    if (left.isReal() && left.base().equals(right.base())) {
      return not(of(IS_NAN, left));
    }
    if (left.isTruth() && right.isConstant() && right.isTruth()) {
      return right.isWhole(1) ? left : not(left);
    }
    return of(EQUAL, left, right);
  }

  Term isNotZero(Term whole) {
    return not(equal(whole, whole(0)));
  }

  private Term shared(TermOperation operation, boolean real, long tag, List<Term> operands) {
    int number = made.size();
    return made.computeIfAbsent(
        new Shape(operation, real, tag, operands),
        _ -> new Term(number, operation, real, tag, operands));
  }

  /// Ranges forget the sign of a zero, so real constants are folded by Java's own operators.
  private static OptionalDouble foldReal(Term term) {
    Term first = term.operand(0);
    double a = first.realValue();
    double b = term.operands().getLast().realValue();
    return switch (term.operation()) {
      case ADD -> OptionalDouble.of(a + b);
      case SUBTRACT -> OptionalDouble.of(a - b);
      case MULTIPLY -> OptionalDouble.of(a * b);
      case DIVIDE -> OptionalDouble.of(a / b);
      case REMAINDER -> OptionalDouble.of(a % b);
      case NEGATE -> OptionalDouble.of(-a);
      case TO_DOUBLE -> OptionalDouble.of((double) first.tag());
      case TO_FLOAT -> OptionalDouble.of(first.isReal() ? (float) a : (float) first.tag());
      default -> OptionalDouble.empty();
    };
  }
}
