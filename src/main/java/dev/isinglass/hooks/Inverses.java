package dev.isinglass.hooks;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.TemporalRanges;
import dev.isinglass.sdk.Interval;
import java.util.Optional;

/// Undoes one built-in that has a single varying argument.
///
/// Each of these gives NULL for NULL alone, and NaN for NaN alone, so both pass straight through.
final class Inverses {
  /// The values of `argument` that can give the wanted results.
  record Inverse(Expr argument, Interval values) {}

  private Inverses() {}

  static Optional<Inverse> of(Expr.Call call, Interval wanted) {
    if (call.args().isEmpty()) {
      return Optional.empty();
    }
    Expr first = call.args().getFirst();
    boolean numeric = call.args().stream().allMatch(arg -> arg.type().kind().isNumeric());
    return switch (call.function()) {
      case Builtin.CAST ->
          CastRanges.backward(wanted, first.type(), call.type()).map(x -> new Inverse(first, x));
      // Any argument may be one that fails, and so gives NULL.
      case Builtin.TRY ->
          wanted.mayBeNull() ? Optional.empty() : Optional.of(new Inverse(first, wanted));
      case Builtin.NEGATE ->
          numeric ? Optional.of(new Inverse(first, wanted.negate())) : Optional.empty();
      case Builtin.ADD, Builtin.SUBTRACT ->
          numeric ? arithmetic(call, wanted) : shift(call, wanted);
      case Builtin.MULTIPLY, Builtin.DIVIDE ->
          numeric ? arithmetic(call, wanted) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Optional<Inverse> shift(Expr.Call call, Interval wanted) {
    int position = TemporalRanges.movedArgument(call);
    if (position < 0) {
      return Optional.empty();
    }
    Expr moment = call.args().get(position);
    Interval before =
        TemporalRanges.moved(TemporalRanges.beforeRounding(wanted, call.type()), call, -1);
    return Optional.of(new Inverse(moment, TemporalRanges.convert(before, moment.type())));
  }

  private static Optional<Inverse> arithmetic(Expr.Call call, Interval wanted) {
    boolean constantFirst = call.args().getFirst() instanceof Expr.Literal;
    Expr argument = call.args().get(constantFirst ? 1 : 0);
    Builtin operator = (Builtin) call.function();
    boolean scales = operator == Builtin.MULTIPLY || operator == Builtin.DIVIDE;
    // Zero and infinity erase their partner, and `c / x` is not monotonic across zero.
    if (!(call.args().get(constantFirst ? 0 : 1) instanceof Expr.Literal literal)
        || !(literal.value() instanceof Number number)
        || !Double.isFinite(number.doubleValue())
        || (scales && number.doubleValue() == 0)
        || (constantFirst && operator == Builtin.DIVIDE)) {
      return Optional.empty();
    }
    Interval constant = Intervals.point(literal);
    boolean whole = call.type().kind().isInteger();
    // For x = -1e-17, x + 1 is 1: widen first, then invert.
    Interval exact = whole ? wanted : CastRanges.beforeRounding(wanted, call.type());
    Interval values =
        switch (operator) {
          case ADD -> exact.subtract(constant);
          case SUBTRACT -> constantFirst ? constant.subtract(exact) : exact.add(constant);
          case MULTIPLY -> exact.divide(constant);
          // Integer division drops a remainder: x / 2 = 1 holds for 3 as well.
          default ->
              whole
                  ? exact.multiply(constant).add(constant.hull(constant.negate()))
                  : exact.multiply(constant);
        };
    return Optional.of(
        new Inverse(argument, Intervals.intersection(Intervals.open(argument.type()), values)));
  }
}
