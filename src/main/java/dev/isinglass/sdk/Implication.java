package dev.isinglass.sdk;

import java.util.Optional;

/** What an implies hook knows about one call. */
public sealed interface Implication {
  /** The derived expression. */
  Expr expression();

  /** A condition that is true wherever the call is true. The planner keeps the call and adds it. */
  record Necessary(Expr expression) implements Implication {}

  /** An expression that always equals the call, NULL included. The planner replaces the call. */
  record Exact(Expr expression) implements Implication {}

  /** A hook's answer of {@link Necessary}. */
  static Optional<Implication> necessary(Expr condition) {
    return Optional.of(new Necessary(condition));
  }

  /** A hook's answer of {@link Exact}. */
  static Optional<Implication> exact(Expr expression) {
    return Optional.of(new Exact(expression));
  }
}
