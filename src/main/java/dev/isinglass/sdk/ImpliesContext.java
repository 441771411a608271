package dev.isinglass.sdk;

import java.util.List;
import java.util.Optional;

/**
 * An implies hook's view of the functions that the server knows: built-in, SQL-bodied and those of
 * other plugins. Names match without regard to case.
 */
public interface ImpliesContext {
  /** Whether there is a function of this name. */
  boolean knows(String name);

  /** The arguments, if the expression is a call of the named function or of an alias of it. */
  default Optional<List<Expr>> argumentsOf(Expr expression, String name) {
    return expression instanceof Expr.Call call && call.name().equalsIgnoreCase(name)
        ? Optional.of(call.arguments())
        : Optional.empty();
  }

  /** A call of the named function, or empty if there is none, as when a plugin is missing. */
  default Optional<Expr> call(String name, Expr... arguments) {
    return knows(name) ? Optional.of(new Expr.Call(name, List.of(arguments))) : Optional.empty();
  }
}
