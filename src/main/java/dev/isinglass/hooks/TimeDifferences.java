package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lengths of time have no ordered range. So that `a.time - b.time < INTERVAL '3 hours'` has bounds
/// all the same, it is analysed as a comparison of seconds.
///
/// The result serves only for bounds: those of an epoch allow for rounding, and its value does not.
final class TimeDifferences {
  private TimeDifferences() {}

  /// A comparison of lengths, or the epoch of one, in seconds; null for any other call.
  static @Nullable Expr inSeconds(Expr.Call call) {
    if (Exprs.isCall(call, TimeFunctions.EXTRACT)) {
      return TimeField.of(call) == TimeField.EPOCH ? seconds(call.args().get(1)) : null;
    }
    if (!(call.function() instanceof Builtin operator
        && (operator.isComparison() || operator == Builtin.BETWEEN))) {
      return null;
    }
    List<Expr> args = new ArrayList<>();
    for (Expr arg : call.args()) {
      Expr seconds = seconds(arg);
      if (seconds == null) {
        return null;
      }
      args.add(seconds);
    }
    // Two constants may differ by less than a DOUBLE shows.
    boolean exactEnough =
        !(args.getFirst() instanceof Expr.Literal
            && args.stream().skip(1).anyMatch(Expr.Literal.class::isInstance));
    return exactEnough ? call.withArgs(args) : null;
  }

  private static @Nullable Expr seconds(Expr length) {
    if (length.type().kind() != Kind.INTERVAL) {
      return null;
    }
    if (length instanceof Expr.Literal(Duration constant, _)) {
      return new Expr.Literal(
          (double) constant.toSeconds() + constant.toNanosPart() / 1e9, DataType.DOUBLE);
    }
    if (Exprs.isCall(length, Builtin.SUBTRACT)
        && length.args().getFirst().type().kind().isTimestamp()) {
      Expr difference =
          Builtin.SUBTRACT.call(epoch(length.args().get(0)), epoch(length.args().get(1)));
      // NULLIF may always be NULL, which stands for the overflow that seconds do not have.
      return Builtin.NULLIF.call(difference, new Expr.Literal(Double.NaN, DataType.DOUBLE));
    }
    if (length instanceof Expr.Call call
        && (Exprs.isCall(call, Builtin.NEGATE) || Exprs.isCall(call, RoundingFunctions.ABS))) {
      Expr inner = seconds(call.args().getFirst());
      return inner == null || inner instanceof Expr.Literal
          ? null
          : new Expr.Call(call.function(), List.of(inner), DataType.DOUBLE);
    }
    return null;
  }

  private static Expr epoch(Expr moment) {
    return TimeFunctions.EXTRACT.call(Exprs.text(TimeField.EPOCH.sqlName()), moment);
  }
}
