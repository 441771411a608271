package dev.isinglass.sdk;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function's hooks as the planner and the verifier call them, and as your tests should.
 *
 * <p>This wrapper makes the obvious hook safe. It widens a wanted output for the body's rounding
 * before propagate inverts it, applies the tolerance and the valid ranges, and accounts for NULL
 * and NaN. A hook that returns nonsense makes it throw. Empty always means "no answer".
 */
public final class Hooks {
  private static final int LARGEST_RULE = 10_000;

  private final ScalarFunction function;
  private final @Nullable ImpliesHook implies;
  private final @Nullable BoundsHook bounds;
  private final @Nullable PropagateHook propagate;

  Hooks(ScalarFunction function) {
    Definition declared = function.definition();
    boolean usable = declared.volatility != Volatility.VOLATILE;
    Monotonic monotonic = declared.direction == 0 ? null : new Monotonic(function);
    Monotonic inverse = monotonic != null && monotonic.canPropagate() ? monotonic : null;
    this.function = function;
    implies = usable ? declared.implies : null;
    bounds = !usable ? null : declared.bounds != null ? declared.bounds : monotonic;
    propagate = !usable ? null : declared.propagate != null ? declared.propagate : inverse;
  }

  /** The three hooks. */
  public enum Kind {
    /** See {@link ImpliesHook}. */
    IMPLIES,
    /** See {@link BoundsHook}. */
    BOUNDS,
    /** See {@link PropagateHook}. */
    PROPAGATE;

    /** The name in lower case, as reports spell it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The hooks of a function. */
  public static Hooks hooksOf(ScalarFunction function) {
    return function.hooks();
  }

  /** Whether the function has this hook. A volatile function has none. */
  public boolean has(Kind kind) {
    return switch (kind) {
      case IMPLIES -> implies != null;
      case BOUNDS -> bounds != null;
      case PROPAGATE -> propagate != null;
    };
  }

  /** The rule for a call, on a server that knows every function. */
  public Optional<Implication> implies(Expr... arguments) {
    return implies(List.of(arguments), name -> true);
  }

  /** The rule for a call. It uses no column but those in the arguments. */
  public Optional<Implication> implies(List<Expr> arguments, ImpliesContext context) {
    function.checkCount(arguments.size());
    if (implies == null) {
      return Optional.empty();
    }
    Optional<Implication> answer = present(implies.implies(List.copyOf(arguments), context));
    if (answer.isPresent()) {
      if (answer.get() instanceof Implication.Necessary
          && function.returnType() != SqlType.BOOLEAN) {
        throw new IllegalStateException("Only a BOOLEAN function can have a Necessary rule");
      }
      if (!columnsOf(arguments).containsAll(columnsOf(List.of(answer.get().expression())))) {
        throw new IllegalStateException("The rule uses a column that is not in the arguments");
      }
    }
    return answer;
  }

  /** An interval that holds every result for such arguments. */
  public Optional<Interval> bounds(Interval... arguments) {
    return bounds(List.of(arguments));
  }

  /**
   * An interval that holds every result for such arguments. A call that is known to fail, as
   * outside a valid range, counts as giving NULL, so that no filter is taken to hold for it.
   */
  public Optional<Interval> bounds(List<Interval> arguments) {
    function.checkCount(arguments.size());
    if (bounds == null) {
      return Optional.empty();
    }
    SqlType type = function.returnType();
    boolean strict = !function.isCalledOnNull();
    boolean nulls = false;
    boolean nans = false;
    for (int index = 0; index < arguments.size(); index++) {
      Interval argument = arguments.get(index);
      if (strict && argument.mayBeNull() && !argument.hasValues() && !argument.mayBeNaN()) {
        return Optional.of(Interval.onlyNull(type));
      }
      Interval valid = function.definition().validRange(index);
      nulls |= strict && argument.mayBeNull();
      nulls |= valid != null && !valid.encloses(argument.castTo(valid.type()));
      nans |= argument.mayBeNaN() && !bounds.coversNullAndNaN();
    }
    List<Interval> seen = forHook(arguments);
    Optional<Interval> answer = seen == null ? Optional.empty() : present(bounds.bounds(seen));
    if (answer.isEmpty()) {
      return answer;
    }
    Interval result = IntervalCasts.align(answer.get(), type.widest());
    if (result.isEmpty()) {
      throw new IllegalStateException("The bounds hold nothing, not even NULL");
    }
    if (type.isFloat()) {
      result =
          function.definition().tolerate(result).castTo(type).withNaN(nans || result.mayBeNaN());
    } else if (type == SqlType.DECIMAL) {
      result = widenByLastDigit(result);
    }
    boolean nullIsMeant =
        function.definition().bodyMayReturnNull
            || bounds instanceof Monotonic
            || bounds.coversNullAndNaN();
    return Optional.of(result.withNull(nulls || (nullIsMeant && result.mayBeNull())));
  }

  /** For each argument, the part of its interval that can give such an output. */
  public Optional<List<Interval>> propagate(Interval output, Interval... arguments) {
    return propagate(output, List.of(arguments));
  }

  /**
   * For each argument, the part of its interval that can give such an output. If one of them
   * {@linkplain Interval#isEmpty() is empty}, no row can. An output that holds NaN gets no answer,
   * nor does one that holds NULL unless the function is called on NULL: pass {@link
   * Interval#values()}.
   */
  public Optional<List<Interval>> propagate(Interval output, List<Interval> arguments) {
    function.checkCount(arguments.size());
    boolean strict = !function.isCalledOnNull();
    // A wanted NULL or NaN can come from any one argument, which leaves the others free.
    boolean free = output.mayBeNaN() || (strict && output.mayBeNull());
    if (propagate == null || free || !output.hasValues()) {
      return Optional.empty();
    }
    List<Interval> seen = forHook(arguments);
    if (seen == null) {
      return Optional.empty();
    }
    return present(propagate.propagate(beforeRounding(output), seen))
        .map(answer -> narrow(seen, List.copyOf(answer)));
  }

  /** The arguments as a hook sees them, or null where it has nothing to work on. */
  private @Nullable List<Interval> forHook(List<Interval> arguments) {
    boolean strict = !function.isCalledOnNull();
    List<Interval> seen = new ArrayList<>(arguments.size());
    for (int index = 0; index < arguments.size(); index++) {
      Interval argument = arguments.get(index).castTo(function.argumentType(index));
      Interval valid = function.definition().validRange(index);
      if (valid != null) {
        argument = argument.intersect(valid).orElse(Interval.empty(argument.type()));
      }
      if (strict ? !argument.hasValues() : argument.isEmpty()) {
        return null;
      }
      seen.add(strict ? argument.withNull(false) : argument);
    }
    return Collections.unmodifiableList(seen);
  }

  /** The exact results that can round into the output: -1e-17 + 1 gives 1. */
  private Interval beforeRounding(Interval output) {
    SqlType type = function.returnType();
    Interval wanted = IntervalCasts.align(output, type.widest());
    if (type.isFloat()) {
      // For a REAL, the cast carries the step on to the next 32-bit float.
      return function.definition().tolerate(IntervalCasts.stepOutward(wanted, 0).castTo(type));
    }
    return type == SqlType.DECIMAL ? widenByLastDigit(wanted) : wanted;
  }

  private Interval widenByLastDigit(Interval decimals) {
    BigDecimal digit = BigDecimal.ONE.movePointLeft(function.returnScale());
    return decimals.add(Interval.of(SqlType.DECIMAL, digit.negate(), digit).values());
  }

  private static List<Interval> narrow(List<Interval> seen, List<Interval> answer) {
    if (answer.size() != seen.size()) {
      throw new IllegalStateException(
          "The hook gave " + answer.size() + " intervals for " + seen.size() + " arguments");
    }
    List<Interval> narrowed = new ArrayList<>(seen.size());
    for (int index = 0; index < seen.size(); index++) {
      Interval argument = seen.get(index);
      narrowed.add(argument.intersect(answer.get(index)).orElse(Interval.empty(argument.type())));
    }
    return List.copyOf(narrowed);
  }

  private static <T> Optional<T> present(Optional<T> answer) {
    return Objects.requireNonNull(answer, "The hook returned null, not an Optional");
  }

  private static Set<Expr> columnsOf(List<Expr> roots) {
    Set<Expr> columns = new HashSet<>();
    Deque<Expr> pending = new ArrayDeque<>(roots);
    for (int visited = 0; !pending.isEmpty(); visited++) {
      if (visited > LARGEST_RULE) {
        throw new IllegalStateException("The rule has more than " + LARGEST_RULE + " parts");
      }
      Expr next = pending.pop();
      if (next instanceof Expr.Column) {
        columns.add(next);
      }
      pending.addAll(next.children());
    }
    return columns;
  }
}
