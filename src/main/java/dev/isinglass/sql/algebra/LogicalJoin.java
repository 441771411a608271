package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// A join. Until it is decorrelated, its right side may read the columns of its left.
public final class LogicalJoin extends LogicalNode {
  /// The three-valued OR of `test` over a left row's partners: TRUE as a test makes it EXISTS, and
  /// a comparison makes it ANY.
  public record Marker(Variable column, Expr test) {}

  /// Says that only each left row's first `count` matches by a distance are wanted above the join.
  /// It is set when the plan is otherwise finished, since moving a filter past it would be wrong.
  public record Ranking(
      Expr distance, boolean descending, boolean nullsFirst, int count, boolean withTies) {}

  private final JoinKind kind;
  private final List<Expr> conditions;
  private final @Nullable Marker mark;
  private final @Nullable Ranking ranking;

  /// The conditions are as in [LogicalFilter], over a pair of rows.
  public LogicalJoin(JoinKind kind, RelNode left, RelNode right, List<Expr> conditions) {
    this(kind, left, right, conditions, null, null);
  }

  private LogicalJoin(
      JoinKind kind,
      RelNode left,
      RelNode right,
      List<Expr> conditions,
      @Nullable Marker mark,
      @Nullable Ranking ranking) {
    super(List.of(left, right), mark == null ? List.of() : List.of(mark.column));
    this.ranking = ranking;
    this.kind = kind;
    this.conditions = conditions;
    this.mark = mark;
  }

  /// A [JoinKind#MARK] join.
  public LogicalJoin(RelNode left, RelNode right, List<Expr> conditions, Marker mark) {
    this(JoinKind.MARK, left, right, conditions, mark, null);
  }

  public JoinKind kind() {
    return kind;
  }

  public LogicalNode left() {
    return input();
  }

  public LogicalNode right() {
    return of(getInput(1));
  }

  public List<Expr> conditions() {
    return conditions;
  }

  public @Nullable Marker mark() {
    return mark;
  }

  public LogicalJoin with(RelNode left, RelNode right, List<Expr> conditions) {
    return new LogicalJoin(kind, left, right, conditions, mark, ranking);
  }

  public @Nullable Ranking ranking() {
    return ranking;
  }

  public LogicalJoin ranked(Ranking wanted) {
    return new LogicalJoin(kind, left(), right(), conditions, mark, wanted);
  }

  /// The conditions that equate a value of the left side with one of the right.
  public List<Predicates.Equality> equalities() {
    BitSet left = left().gives();
    BitSet right = right().gives();
    return conditions.stream()
        .flatMap(term -> Predicates.equality(term, left, right).stream())
        .toList();
  }

  /// Whether all that matters is if the right has a row. If it has none, the left must not be run.
  public boolean isGate() {
    return kind == JoinKind.SEMI && conditions.isEmpty();
  }

  @Override
  public List<Variable> outputs() {
    return Exprs.concat(left().outputs(), kind.givesRight() ? right().outputs() : defines());
  }

  @Override
  public List<Expr> exprs() {
    return mark == null ? conditions : Exprs.concat(conditions, List.of(mark.test));
  }

  @Override
  public LogicalJoin mapExprs(UnaryOperator<Expr> conditions, UnaryOperator<Expr> values) {
    List<Expr> terms = Exprs.conjuncts(conditions.apply(Exprs.and(this.conditions)));
    Marker test = mark == null ? null : new Marker(mark.column, values.apply(mark.test));
    return new LogicalJoin(kind, left(), right(), terms, test, null);
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return with(inputs.get(0), inputs.get(1), conditions);
  }
}
