package dev.isinglass.expr.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.TypeRule;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One aggregate, declared once with its family. Meanings are PostgreSQL's. A property that the
/// declaration leaves out has its safe value.
///
/// A window's call has no order and no filter. There, an aggregate that heeds an order may have one
/// more argument, the row's place: a [Builtin#SORT_KEY], or NULL for a row to be skipped.
public final class AggregateFunction {
  /// What an `ORDER BY` in the call means.
  public enum OrderUse {
    IGNORED,
    /// It names the value itself, as in `WITHIN GROUP (ORDER BY x)`; ascending if there is none.
    OF_VALUE,
    /// The result has no meaning without one.
    REQUIRED,
    /// The result lists the rows, in that order or else as they came.
    SHOWN
  }

  /// How the executor computes the aggregate.
  public sealed interface Method {
    /// A small state for each group, made from the types of the arguments. It merges and spills.
    record Folded(BiFunction<List<DataType>, Memory, Accumulator.Mergeable> state)
        implements Method {}

    /// The least or the greatest value.
    record Extreme(boolean greatest) implements Method {}

    /// The value of the first row in the call's order; of rows that tie, the least.
    record First() implements Method {}

    /// From the values at some places in the call's order.
    record Ranked(BiConsumer<RankedValues, Vector> appendResult) implements Method {}

    /// From all of a group's rows at once.
    record Gathered(BiConsumer<GatheredRows, Vector> appendResult) implements Method {}
  }

  private final Builder declared;
  private final Method method;

  private AggregateFunction(Builder declared, Method method) {
    this.declared = declared;
    this.method = method;
  }

  /// Begins a declaration; see [Declaration] for the usage.
  static Builder aggregate(String usage, String description, TypeRule types) {
    return new Builder(new Declaration(usage, description, types));
  }

  /// Names this aggregate and no other, in plans and wherever a plan is written down.
  public String key() {
    return declared.key;
  }

  public Declaration declaration() {
    return declared.declaration;
  }

  public Method method() {
    return method;
  }

  /// Whether some group of such arguments could raise an error.
  public boolean canFail(List<DataType> arguments) {
    return declared.canFail.test(arguments);
  }

  /// Whether the same rows give the same result of this type, in whatever order they come.
  public boolean isRepeatable(DataType result) {
    return declared.repeatable.test(result);
  }

  /// The aggregate that makes this one's result from its results for parts of the rows.
  public Optional<AggregateFunction> rollUp() {
    return Optional.ofNullable(declared.rollUp.apply(this));
  }

  /// Whether DISTINCT changes nothing.
  public boolean ignoresRepeats() {
    return method instanceof Method.Extreme;
  }

  /// Whether a NULL in this argument leaves the row out.
  public boolean skipsNulls(int argument) {
    return argument < declared.strictArguments;
  }

  public OrderUse orderUse() {
    return declared.orderUse;
  }

  /// Whether the last of this many arguments is the row's place.
  public boolean hasPlace(int arguments) {
    return arguments > declared.parameters;
  }

  @Override
  public String toString() {
    return key();
  }

  /// The properties of an aggregate; saying how it is computed ends the declaration.
  static final class Builder {
    private final Declaration declaration;
    private String key;
    private Predicate<List<DataType>> canFail = _ -> true;
    private Predicate<DataType> repeatable = _ -> false;
    private Function<AggregateFunction, @Nullable AggregateFunction> rollUp = _ -> null;
    private int strictArguments = Integer.MAX_VALUE;
    private OrderUse orderUse = OrderUse.IGNORED;
    private int parameters = Integer.MAX_VALUE;

    private Builder(Declaration declaration) {
      this.declaration = declaration;
      this.key = declaration.names().stream().findFirst().orElse(declaration.usage());
    }

    /// For an aggregate that SQL cannot call by name.
    Builder key(String key) {
      this.key = key;
      return this;
    }

    Builder neverFails() {
      return failsIf(_ -> false);
    }

    Builder failsIf(Predicate<List<DataType>> arguments) {
      canFail = arguments;
      return this;
    }

    Builder repeatable() {
      return repeatableIf(_ -> true);
    }

    Builder repeatableIf(Predicate<DataType> result) {
      repeatable = result;
      return this;
    }

    /// The results for parts of the rows can be aggregated again in the same way.
    Builder rollsUp() {
      rollUp = self -> self;
      return this;
    }

    Builder rollsUpBy(AggregateFunction other) {
      rollUp = _ -> other;
      return this;
    }

    /// A NULL leaves its row out only in the arguments before this one.
    Builder seesNullsFrom(int argument) {
      strictArguments = argument;
      return this;
    }

    /// @param parameters how many arguments it takes, without the row's place
    Builder ordered(OrderUse use, int parameters) {
      this.orderUse = use;
      this.parameters = parameters;
      return this;
    }

    AggregateFunction folds(BiFunction<List<DataType>, Memory, Accumulator.Mergeable> state) {
      return new AggregateFunction(this, new Method.Folded(state));
    }

    AggregateFunction keepsLeast() {
      return new AggregateFunction(this, new Method.Extreme(false));
    }

    AggregateFunction keepsGreatest() {
      return new AggregateFunction(this, new Method.Extreme(true));
    }

    AggregateFunction keepsFirst() {
      return new AggregateFunction(this, new Method.First());
    }

    /// For a value and a constant fraction. A group without rows gives NULL.
    AggregateFunction ranks(BiConsumer<RankedValues, Vector> appendResult) {
      return new AggregateFunction(this, new Method.Ranked(appendResult));
    }

    /// A group without rows gives NULL.
    AggregateFunction gathers(BiConsumer<GatheredRows, Vector> appendResult) {
      return new AggregateFunction(this, new Method.Gathered(appendResult));
    }
  }
}
