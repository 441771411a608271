package dev.isinglass.expr.logic;

import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Classes of expressions that `=` conditions make equal, directly or through one another.
public final class EqualValues {
  private final Map<Expr, List<Expr>> classOf = new LinkedHashMap<>();

  public void equate(Expr first, Expr second) {
    List<Expr> kept = classOf.computeIfAbsent(first, value -> new ArrayList<>(List.of(value)));
    if (!kept.contains(second)) {
      List<Expr> merged = equalTo(second);
      kept.addAll(merged);
      merged.forEach(value -> classOf.put(value, kept));
    }
  }

  /// The value's class, itself included.
  public List<Expr> equalTo(Expr value) {
    return classOf.getOrDefault(value, List.of(value));
  }

  public List<List<Expr>> classes() {
    return classOf.values().stream().distinct().toList();
  }
}
