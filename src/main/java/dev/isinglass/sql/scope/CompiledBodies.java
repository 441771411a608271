package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/// The SQL-bodied functions that one statement has typed so far.
public final class CompiledBodies {
  /// A typed body.
  ///
  /// @param body its columns are the arguments, and after them the values of `shared`
  /// @param shared volatile values that the body reads more than once, each over what precedes it
  public record Compiled(List<DataType> parameters, List<Expr> shared, Expr body) {}

  private final Map<String, Compiled> compiled = new HashMap<>();
  private final Set<String> inProgress = new LinkedHashSet<>();

  /// The function's body, for which `compiler` is asked only once.
  public Compiled of(String name, Supplier<Compiled> compiler) {
    Compiled known = compiled.get(name);
    if (known != null) {
      return known;
    }
    if (!inProgress.add(name)) {
      String chain = String.join(" calls ", inProgress) + " calls " + name;
      throw new IsinglassException(ErrorCode.VALIDATION, "A function cannot call itself: " + chain);
    }
    try {
      Compiled fresh = compiler.get();
      compiled.put(name, fresh);
      return fresh;
    } finally {
      inProgress.remove(name);
    }
  }
}
