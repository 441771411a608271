package dev.isinglass.expr.function;

import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.range.BoundsRule;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One scalar function, declared once with its family. Meanings are PostgreSQL's unless noted. A
/// property that the declaration leaves out has its safe value: it can fail, it is costly, and
/// nothing is known of its result.
public final class BuiltinFunction implements DeclaredCallee {
  private final Builder declared;
  private final Function<Expr.Call, Implementation> implementation;

  private BuiltinFunction(Builder declared, Function<Expr.Call, Implementation> implementation) {
    this.declared = declared;
    this.implementation = implementation;
  }

  /// Begins a declaration; see [Declaration] for the usage.
  public static Builder function(String usage, String description, TypeRule types) {
    return new Builder(new Declaration(usage, description, types));
  }

  @Override
  public Declaration declaration() {
    return declared.declaration;
  }

  @Override
  public String key() {
    return sqlName();
  }

  @Override
  public String sqlName() {
    return declared.declaration.names().getFirst();
  }

  @Override
  public Expr call(List<Expr> args) {
    return declared.binding.apply(this, args);
  }

  /// The call of just this function, with its arguments in the types that it takes.
  public Expr.Call coerced(List<Expr> args) {
    Signature signature = declaration().resolve(args);
    return new Expr.Call(this, signature.coerce(args), signature.result());
  }

  @Override
  public boolean isVolatile() {
    return declared.isVolatile;
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return declared.canFail.test(call);
  }

  @Override
  public int cost(Expr.Call call) {
    return declared.cost.of(call);
  }

  @Override
  public List<Expr> strictArguments(Expr.Call call) {
    return declared.propagatesNull ? call.args() : List.of();
  }

  /// Null if nothing is known of this call's result.
  public @Nullable BoundsRule bounds(Expr.Call call) {
    return declared.bounds.apply(call);
  }

  /// A new implementation, for one worker.
  public Implementation implement(Expr.Call call) {
    return implementation.apply(call);
  }

  @Override
  public String toString() {
    return key();
  }

  /// The properties of a function; saying how it runs ends the declaration.
  public static final class Builder {
    private final Declaration declaration;
    private BiFunction<BuiltinFunction, List<Expr>, Expr> binding = BuiltinFunction::coerced;
    private Predicate<Expr.Call> canFail = _ -> true;
    private Function<Expr.Call, @Nullable BoundsRule> bounds = _ -> null;
    private Cost cost = Cost.BOXED;
    private boolean isVolatile;
    private boolean propagatesNull;

    private Builder(Declaration declaration) {
      this.declaration = declaration;
    }

    public Builder neverFails() {
      return failsIf(_ -> false);
    }

    /// Says of which calls some row could raise an error.
    public Builder failsIf(Predicate<Expr.Call> possible) {
      canFail = possible;
      return this;
    }

    /// Two calls on the same values may differ.
    public Builder isVolatile() {
      isVolatile = true;
      return this;
    }

    /// Tells the planner that any NULL argument gives NULL, so that it may turn an outer join under
    /// a condition on the result into an inner one.
    public Builder propagatesNull() {
      propagatesNull = true;
      return this;
    }

    public Builder cost(Cost cost) {
      this.cost = cost;
      return this;
    }

    /// Chooses the rule for each call, or null for one that has no bounds.
    public Builder boundsFor(Function<Expr.Call, @Nullable BoundsRule> rule) {
      bounds = rule;
      return this;
    }

    /// The same rule for every call.
    public Builder bounds(BoundsRule rule) {
      return boundsFor(_ -> rule);
    }

    /// For a function of which some spellings stand for other calls than [#coerced].
    public Builder bindsBy(BiFunction<BuiltinFunction, List<Expr>, Expr> binding) {
      this.binding = binding;
      return this;
    }

    /// Asks for an implementation once for each call and worker, so it may hold state.
    public BuiltinFunction runs(Function<Expr.Call, Implementation> implementation) {
      return new BuiltinFunction(this, implementation);
    }

    /// By a kernel without state.
    public BuiltinFunction kernel(VectorKernel kernel) {
      return runs(_ -> Implementation.fast(kernel));
    }

    /// Row by row, by a function without state. A NULL argument gives NULL.
    public BuiltinFunction byRow(RowFunction function) {
      return runs(_ -> Implementation.boxed(function));
    }
  }
}
