package dev.isinglass.sdk;

import java.util.List;
import java.util.Optional;

/** From a call's argument expressions to a plainer expression that the planner understands. */
@FunctionalInterface
public interface ImpliesHook {
  /** Returns a rule for this call, or empty if there is none. */
  Optional<Implication> implies(List<Expr> arguments, ImpliesContext context);
}
