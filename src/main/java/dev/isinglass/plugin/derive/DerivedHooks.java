package dev.isinglass.plugin.derive;

import dev.isinglass.sdk.BoundsHook;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.PropagateHook;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/// The hooks of a function whose body has been read.
final class DerivedHooks implements BoundsHook, PropagateHook {
  /// Propagate runs the formula up to 130 times for each argument, so its steps times its
  /// arguments are limited.
  private static final int MOST_WORK = 20_000;

  private final IntFunction<Optional<BodyFormula>> formulas;

  /// @param formulas by the number of arguments
  DerivedHooks(IntFunction<Optional<BodyFormula>> formulas) {
    this.formulas = formulas;
  }

  static boolean canPropagate(BodyFormula formula, int count) {
    return (long) formula.size() * count <= MOST_WORK;
  }

  @Override
  public Optional<Interval> bounds(List<Interval> arguments) {
    Optional<BodyFormula> formula = formulas.apply(arguments.size());
    return formula.isPresent() && formula.get().isCurrent()
        ? formula.get().bounds(arguments)
        : Optional.empty();
  }

  @Override
  public boolean coversNullAndNaN() {
    return true;
  }

  @Override
  public Optional<List<Interval>> propagate(Interval output, List<Interval> arguments) {
    return formulas
        .apply(arguments.size())
        .filter(formula -> formula.isCurrent() && canPropagate(formula, arguments.size()))
        .filter(_ -> !output.mayBeNull())
        .map(formula -> Shaving.narrow(formula, output, arguments));
  }
}
