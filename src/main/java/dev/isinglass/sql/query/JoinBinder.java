package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundRows;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.OuterRow;
import dev.isinglass.sql.scope.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/// Binds one join.
final class JoinBinder {
  private final Environment environment;
  private final SqlJoin join;
  private final JoinRelType type;

  private JoinBinder(Environment environment, SqlJoin join) {
    this.environment = environment;
    this.join = join;
    this.type = type(environment, join);
    environment.expansion().countJoin();
  }

  /// Calcite reads `a, b RIGHT JOIN c` as `(a, b) RIGHT JOIN c`, but a comma binds more loosely
  /// than JOIN. So each run of joins between commas is bound by itself, unless it reads the left.
  static FromClause bind(Environment environment, SqlJoin last) {
    Deque<JoinBinder> steps = new ArrayDeque<>();
    SqlNode first = last;
    for (; first instanceof SqlJoin join; first = join.getLeft()) {
      steps.push(environment.at(join, () -> new JoinBinder(environment, join)));
    }
    FromClause result = FromBinder.bind(environment, first);
    while (!steps.isEmpty()) {
      List<JoinBinder> run = new ArrayList<>(List.of(steps.pop()));
      while (!steps.isEmpty() && !steps.peek().isComma()) {
        run.add(steps.pop());
      }
      result = bindRun(result, run);
    }
    return result;
  }

  private static FromClause bindRun(FromClause left, List<JoinBinder> run) {
    JoinBinder head = run.getFirst();
    boolean apart =
        head.isComma()
            && run.stream().noneMatch(step -> FromItem.of(step.join.getRight()).seesLeft());
    FromClause result =
        apart ? FromBinder.bind(head.environment, head.join.getRight()) : head.onto(left);
    for (JoinBinder step : run.subList(1, run.size())) {
      if (head.isComma() && !apart && step.type.generatesNullsOnLeft()) {
        throw head.environment.unsupported(
            step.join, "A RIGHT or FULL JOIN among lateral items after a comma");
      }
      result = step.onto(result);
    }
    return apart ? head.combine(left, result, false) : result;
  }

  private static JoinRelType type(Environment environment, SqlJoin join) {
    Mark.Respelt respelt = environment.sql().respelt(join.getJoinTypeNode());
    if (respelt != null && respelt != Mark.Respelt.ASOF_JOIN) {
      return respelt == Mark.Respelt.SEMI_JOIN ? JoinRelType.SEMI : JoinRelType.ANTI;
    }
    return switch (join.getJoinType()) {
      case LEFT -> JoinRelType.LEFT;
      case RIGHT -> JoinRelType.RIGHT;
      case FULL -> JoinRelType.FULL;
      default -> JoinRelType.INNER;
    };
  }

  private boolean isAsOf() {
    return environment.sql().respelt(join.getJoinTypeNode()) == Mark.Respelt.ASOF_JOIN;
  }

  private boolean isComma() {
    return join.getJoinType() == JoinType.COMMA;
  }

  private FromClause onto(FromClause left) {
    boolean cross = isComma() || join.getJoinType() == JoinType.CROSS;
    boolean conditioned = join.getConditionType() != JoinConditionType.NONE;
    if ((cross ? 1 : 0) + (conditioned ? 1 : 0) + (join.isNatural() ? 1 : 0) != 1) {
      throw environment.syntax(
          join.getJoinTypeNode(), "A join takes exactly one of ON, USING, NATURAL and CROSS");
    }
    FromItem item = FromItem.of(join.getRight());
    // As a join's input, a series can be indexed by the condition.
    boolean joined =
        conditioned && !(join.getCondition() instanceof SqlLiteral) && item.isConstantFunction();
    if (item.isUnnest() && !joined && joinsEveryElement()) {
      return environment.at(item.node(), () -> unnest(left, item));
    }
    OuterRow row = item.seesLeft() ? new OuterRow(new Block(environment, left, Clause.FROM)) : null;
    FromClause right =
        FromBinder.bind(row == null ? environment : environment.inside(row), join.getRight());
    return combine(left, right, row != null && row.wasRead());
  }

  /// Whether UNNEST can extend the left rows itself, with no join.
  private boolean joinsEveryElement() {
    return !join.isNatural()
        && !isAsOf()
        && join.getConditionType() != JoinConditionType.USING
        && (type == JoinRelType.INNER
            || (type == JoinRelType.LEFT
                && join.getCondition() instanceof SqlLiteral literal
                && Boolean.TRUE.equals(literal.getValue())));
  }

  private FromClause unnest(FromClause left, FromItem item) {
    FromClause joined = FromBinder.unnest(environment, left, item, type == JoinRelType.LEFT);
    Block block = new Block(environment, joined, Clause.ON);
    Pipeline pipeline = new Pipeline(block, joined.rows());
    pipeline.filter(block.bindCondition(join.getCondition()));
    return new FromClause(pipeline.rows(), joined.scope());
  }

  /// @param lateral whether `right` reads the left row
  private FromClause combine(FromClause left, FromClause right, boolean lateral) {
    environment.expansion().countColumns(left.width() + right.width());
    Scope both = left.scope().join(right.scope(), left.width());
    List<Variable> row = Exprs.concat(left.rows().columns(), right.rows().columns());
    Block block = new Block(environment, both, row, Clause.ON);
    Scope scope = both;
    Expr condition;
    if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
      SharedColumns shared =
          new SharedColumns(environment, join, both, left.scope().entries().size());
      condition =
          environment.at(
              join, () -> isAsOf() ? AsOfBinder.using(shared.condition()) : shared.condition());
      scope = shared.merged(type);
    } else {
      condition = block.bindCondition(join.getCondition());
    }
    Expr on = condition;
    LogicalNode node =
        environment.at(
            Objects.requireNonNullElse(join.getCondition(), join),
            () ->
                lateral || isAsOf()
                    ? lateral(block, left.rows(), right.rows(), on)
                    : join(block, left.rows(), right.rows(), on));
    return type.projectsRight()
        ? new FromClause(new BoundRows(node, row), scope)
        : new FromClause(left.rows().with(node), left.scope());
  }

  private LogicalNode join(Block block, BoundRows left, BoundRows right, Expr condition) {
    if (type == JoinRelType.INNER) {
      return filter(
          block,
          new LogicalJoin(JoinKind.INNER, left.node(), right.node(), List.of()),
          block.row,
          condition);
    }
    boolean swapped = type == JoinRelType.RIGHT;
    PlanBuilder first = new PlanBuilder((swapped ? right : left).node());
    PlanBuilder second = new PlanBuilder((swapped ? left : right).node());
    // A sub-query that reads both sides joins the second, which makes this join a lateral one.
    Function<BitSet, PlanBuilder> side =
        read -> read.intersects(second.build().gives()) ? second : first;
    List<Expr> terms =
        new Evaluation(block, block.row, block::input, side).joinCondition(condition);
    return new LogicalJoin(
        swapped ? JoinKind.LEFT : JoinKind.valueOf(type.name()),
        first.build(),
        second.build(),
        terms);
  }

  private LogicalNode lateral(Block block, BoundRows left, BoundRows right, Expr condition) {
    if (type != JoinRelType.INNER && type != JoinRelType.LEFT) {
      throw environment.invalid(
          join.getRight(), "Only an inner or LEFT JOIN can read the rows to its left");
    }
    LogicalNode matches = filter(block, right.node(), right.columns(), condition);
    if (isAsOf()) {
      SqlNode place = Objects.requireNonNullElse(join.getCondition(), join);
      Expr terms =
          new Evaluation(block, block.row, block::input, _ -> new PlanBuilder(right.node()))
              .outline(condition);
      matches =
          AsOfBinder.of(environment, place, terms, left.columns(), right.columns())
              .nearestOf(matches);
    }
    return new LogicalJoin(JoinKind.valueOf(type.name()), left.node(), matches, List.of());
  }

  private static LogicalNode filter(
      Block block, LogicalNode input, List<Variable> columns, Expr condition) {
    PlanBuilder rows = new PlanBuilder(input);
    new Evaluation(block, columns, block::input, _ -> rows).filter(condition, rows);
    return rows.build();
  }
}
