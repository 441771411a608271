package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/// Finds the types of parameters that have no values yet. Each is bound as a NULL of its own, and
/// has the first type that this NULL is converted to: `depth > $1` gives `$1` the type of `depth`.
public final class ParameterTypes {
  private static final ScopedValue<ParameterTypes> WATCHING = ScopedValue.newInstance();

  private final IdentityHashMap<Expr, DataType> met = new IdentityHashMap<>();

  /// A value to bind to one parameter.
  public Expr.Literal placeholder() {
    Expr.Literal placeholder = new Expr.Literal(null, DataType.NULL);
    met.put(placeholder, DataType.NULL);
    return placeholder;
  }

  /// Runs what binds the statement, on this thread.
  public <T> T watch(Supplier<T> binding) {
    return ScopedValue.where(WATCHING, this).call(binding::get);
  }

  /// [DataType#NULL] if the value met no type, or is no placeholder.
  public DataType of(Expr placeholder) {
    return met.getOrDefault(placeholder, DataType.NULL);
  }

  /// For a place that needs a constant of some type: whether this is a NULL in a statement that is
  /// only being described. Any constant may then be taken for it, if the columns stay the same.
  public static boolean standsIn(Expr value, DataType type) {
    noteConversion(value, type);
    return WATCHING.isBound() && value instanceof Expr.Literal literal && literal.value() == null;
  }

  static void noteConversion(Expr value, DataType type) {
    if (WATCHING.isBound()) {
      WATCHING.get().met.replace(value, DataType.NULL, type);
    }
  }
}
