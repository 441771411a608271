package dev.isinglass.sql.query;

import static org.apache.calcite.rel.core.JoinRelType.INNER;
import static org.apache.calcite.rel.core.JoinRelType.LEFT;
import static org.apache.calcite.rel.core.JoinRelType.RIGHT;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.function.TableFunctions;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.FromSyntax.Join;
import dev.isinglass.sql.parser.FromSyntax.Source;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.OuterRow;
import dev.isinglass.sql.scope.Scope;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/// Binds one join.
record JoinBinder(Environment environment, Join join) {
  static FromClause bind(Environment environment, Join join) {
    if (join.right() instanceof Join run && readsLeft(run)) {
      return bind(environment, (Join) extended(environment, join, run));
    }
    environment.expansion().countJoin();
    return new JoinBinder(environment, join).onto(FromBinder.bind(environment, join.left()));
  }

  /// `a, b JOIN LATERAL c` is bound as `(a, b) JOIN LATERAL c`, so that `c` can read `a`.
  private static FromSyntax extended(Environment environment, Join comma, FromSyntax run) {
    if (!(run instanceof Join step)) {
      return comma.between(comma.left(), run);
    }
    if (step.type().generatesNullsOnLeft()) {
      throw environment.unsupported(step, "A RIGHT or FULL JOIN among lateral items after a comma");
    }
    return step.between(extended(environment, comma, step.left()), step.right());
  }

  private static boolean readsLeft(FromSyntax from) {
    return from instanceof Join run
        ? readsLeft(run.right()) || readsLeft(run.left())
        : from instanceof Source item && (item.lateral() || TableFunctions.unnests(item.node()));
  }

  private FromClause onto(FromClause left) {
    if (join.right() instanceof Source item
        && TableFunctions.unnests(item.node())
        && extendsRows((Syntax.Call) item.node())) {
      FromClause joined =
          environment.at(
              item, () -> FromBinder.unnest(environment, left, item, join.type() == LEFT));
      Pipeline pipeline = new Pipeline(environment, joined, Clause.ON);
      pipeline.filter(pipeline.block.bindCondition(join.on()));
      return new FromClause(pipeline.node(), joined.scope());
    }
    OuterRow row =
        readsLeft(join.right())
            ? new OuterRow(new Block(environment, left.scope(), Clause.FROM))
            : null;
    FromClause right =
        FromBinder.bind(row == null ? environment : environment.inside(row), join.right());
    return combine(left, right, row != null && row.wasRead());
  }

  /// Whether UNNEST can extend the left rows itself, with no join.
  private boolean extendsRows(Syntax.Call call) {
    // As a join's input, a series that is the same for all rows can be indexed by the condition.
    boolean indexed =
        join.on() != null
            && !(join.on() instanceof Syntax.Constant)
            && !call.name().equals("unnest")
            && isConstant(call);
    return !indexed
        && !join.asOf()
        && join.using() == null
        && (join.type() == INNER
            || (join.type() == LEFT && join.on() instanceof Syntax.Constant(_, Boolean on) && on));
  }

  private static boolean isConstant(Syntax node) {
    return switch (node) {
      case Syntax.Constant _, Syntax.Parameter _ -> true;
      case Syntax.Cast cast -> isConstant(cast.value());
      case Syntax.Operation(_, _, List<Syntax> parts) ->
          parts.stream().allMatch(JoinBinder::isConstant);
      case Syntax.Call call ->
          !call.args().isEmpty() && call.args().stream().allMatch(JoinBinder::isConstant);
      default -> false;
    };
  }

  private JoinKind kind() {
    return join.type() == RIGHT ? JoinKind.LEFT : JoinKind.valueOf(join.type().name());
  }

  /// @param lateral whether `right` reads the left row
  private FromClause combine(FromClause left, FromClause right, boolean lateral) {
    Scope both = left.scope().join(right.scope());
    environment.expansion().countColumns(both.entries().size());
    Block block = new Block(environment, both, Clause.ON);
    SharedColumns shared =
        join.using() == null
            ? new SharedColumns(block.bindCondition(join.on()), both)
            : SharedColumns.of(environment, join, left.scope(), right.scope());
    Expr on = shared.condition();
    LogicalNode node =
        environment.at(
            Objects.requireNonNullElse(join.on(), join),
            () ->
                lateral || join.asOf()
                    ? lateral(block, left.node(), right.node(), on)
                    : join(block, left.node(), right.node(), on));
    return new FromClause(node, kind().givesRight() ? shared.scope() : left.scope());
  }

  private LogicalNode join(Block block, LogicalNode left, LogicalNode right, Expr condition) {
    if (join.type() == INNER) {
      return filter(block, new LogicalJoin(JoinKind.INNER, left, right, List.of()), condition);
    }
    PlanBuilder first = new PlanBuilder(join.type() == RIGHT ? right : left);
    PlanBuilder second = new PlanBuilder(join.type() == RIGHT ? left : right);
    // A sub-query that reads both sides joins the second, which makes this join a lateral one.
    Function<BitSet, PlanBuilder> side =
        read -> read.intersects(second.build().gives()) ? second : first;
    List<Expr> terms = new Evaluation(block, block::input, side).joinCondition(condition);
    return new LogicalJoin(kind(), first.build(), second.build(), terms);
  }

  private LogicalNode lateral(Block block, LogicalNode left, LogicalNode right, Expr condition) {
    if (join.type() != INNER && join.type() != LEFT) {
      throw environment.invalid(
          join.right(), "Only an inner or LEFT JOIN can read the rows to its left");
    }
    LogicalNode matches = filter(block, right, condition);
    return new LogicalJoin(
        kind(),
        left,
        join.asOf() ? AsOfBinder.nearest(matches, condition, left.gives(), right.gives()) : matches,
        List.of());
  }

  private static LogicalNode filter(Block block, LogicalNode input, Expr condition) {
    PlanBuilder rows = new PlanBuilder(input);
    new Evaluation(block, block::input, _ -> rows).filter(condition, rows);
    return rows.build();
  }
}
