package dev.isinglass.storage.prune;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The struct members that a predicate reads, such as `place.lat`. Numbered after its columns, they
/// pass for columns in the interval analysis.
final class Members {
  private final int[] columns;
  private final List<Member> members = new ArrayList<>();

  /// @param path the positions of the fields, outermost first
  private record Member(int column, List<Integer> path) {}

  /// @param columns where in the table's schema each of the predicate's columns is
  Members(int[] columns, Expr predicate) {
    this.columns = columns;
    collect(predicate);
  }

  int count() {
    return members.size();
  }

  /// A part of the predicate, with a column in place of each member.
  Expr asColumns(Expr expr) {
    return members.isEmpty() ? expr : Exprs.rewrite(expr, node -> asColumn(node).orElse(node));
  }

  /// Empty unless the expression is one of the members.
  Optional<Expr> asColumn(Expr expr) {
    return member(expr)
        .map(member -> new Expr.Column(columns.length + members.indexOf(member), expr.type()));
  }

  boolean has(Expr.Column column) {
    return column.index() >= columns.length;
  }

  Interval interval(Expr.Column column, Statistics statistics) {
    Member member = members.get(column.index() - columns.length);
    return statistics
        .memberInterval(columns[member.column()], member.path())
        .orElseGet(() -> Intervals.open(column.type()));
  }

  private void collect(Expr expr) {
    member(expr).filter(found -> !members.contains(found)).ifPresent(members::add);
    expr.args().forEach(this::collect);
  }

  private static Optional<Member> member(Expr expr) {
    List<Integer> path = new ArrayList<>();
    Expr struct = expr;
    while (Exprs.isCall(struct, Builtin.FIELD)
        && struct.args().get(1) instanceof Expr.Literal(Long position, _)) {
      path.addFirst(position.intValue());
      struct = struct.args().getFirst();
    }
    return !path.isEmpty() && Intervals.isOrdered(expr.type()) && struct instanceof Expr.Column root
        ? Optional.of(new Member(root.index(), path))
        : Optional.empty();
  }
}
