package dev.isinglass.sql;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.Block.Clause;
import dev.isinglass.sql.algebra.RelTypes;
import dev.isinglass.sql.parser.Mark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/// Binds one join.
final class JoinBinder {
  private final Environment environment;
  private final SqlJoin join;
  private final JoinRelType type;

  private JoinBinder(Environment environment, SqlJoin join) {
    this.environment = environment;
    this.join = join;
    this.type = type(environment, join);
    environment.analysis().countJoin();
  }

  /// Calcite reads `a, b RIGHT JOIN c` as `(a, b) RIGHT JOIN c`, but a comma binds more loosely
  /// than JOIN. So each run of joins between commas is bound by itself, unless it reads the left.
  static Source bind(Environment environment, SqlJoin last) {
    Deque<JoinBinder> steps = new ArrayDeque<>();
    SqlNode first = last;
    for (; first instanceof SqlJoin join; first = join.getLeft()) {
      steps.push(environment.at(join, () -> new JoinBinder(environment, join)));
    }
    Source result = FromBinder.bind(environment, first);
    while (!steps.isEmpty()) {
      List<JoinBinder> run = new ArrayList<>(List.of(steps.pop()));
      while (!steps.isEmpty() && !steps.peek().isComma()) {
        run.add(steps.pop());
      }
      result = bindRun(result, run);
    }
    return result;
  }

  private static Source bindRun(Source left, List<JoinBinder> run) {
    JoinBinder head = run.getFirst();
    boolean apart =
        head.isComma()
            && run.stream().noneMatch(step -> FromItem.of(step.join.getRight()).seesLeft());
    Source result =
        apart ? FromBinder.bind(head.environment, head.join.getRight()) : head.onto(left);
    for (JoinBinder step : run.subList(1, run.size())) {
      if (head.isComma() && !apart && step.type.generatesNullsOnLeft()) {
        throw head.environment.unsupported(
            step.join, "A RIGHT or FULL JOIN among lateral items after a comma");
      }
      result = step.onto(result);
    }
    return apart ? head.combine(left, result, null) : result;
  }

  private static JoinRelType type(Environment environment, SqlJoin join) {
    Mark.Respelt respelt = environment.sql().respelt(join.getJoinTypeNode());
    if (respelt != null) {
      return respelt == Mark.Respelt.SEMI_JOIN ? JoinRelType.SEMI : JoinRelType.ANTI;
    }
    return switch (join.getJoinType()) {
      case LEFT -> JoinRelType.LEFT;
      case RIGHT -> JoinRelType.RIGHT;
      case FULL -> JoinRelType.FULL;
      default -> JoinRelType.INNER;
    };
  }

  private boolean isComma() {
    return join.getJoinType() == JoinType.COMMA;
  }

  private Source onto(Source left) {
    boolean cross = isComma() || join.getJoinType() == JoinType.CROSS;
    boolean conditioned = join.getConditionType() != JoinConditionType.NONE;
    if ((cross ? 1 : 0) + (conditioned ? 1 : 0) + (join.isNatural() ? 1 : 0) != 1) {
      throw environment
          .sql()
          .text()
          .error(
              ErrorCode.SYNTAX,
              join.getJoinTypeNode(),
              "A join takes exactly one of ON, USING, NATURAL and CROSS");
    }
    FromItem item = FromItem.of(join.getRight());
    if (item.isUnnest() && joinsEveryElement()) {
      return environment.at(item.node(), () -> unnest(left, item));
    }
    OuterRow row = item.seesLeft() ? new OuterRow(new Block(environment, left, Clause.FROM)) : null;
    Source right =
        FromBinder.bind(row == null ? environment : environment.inside(row), join.getRight());
    return combine(left, right, row == null || row.variable() == null ? null : row);
  }

  /// Whether UNNEST can extend the left rows itself, with no join.
  private boolean joinsEveryElement() {
    return !join.isNatural()
        && join.getConditionType() != JoinConditionType.USING
        && (type == JoinRelType.INNER
            || (type == JoinRelType.LEFT
                && join.getCondition() instanceof SqlLiteral literal
                && Boolean.TRUE.equals(literal.getValue())));
  }

  private Source unnest(Source left, FromItem item) {
    Source joined = FromBinder.unnest(environment, left, item, type == JoinRelType.LEFT);
    Block block = new Block(environment, joined, Clause.ON);
    Pipeline pipeline = new Pipeline(block, joined.rel());
    pipeline.filter(block.bindCondition(join.getCondition()));
    return new Source(pipeline.rel(), joined.scope());
  }

  /// @param lateral the left row, if `right` reads it
  private Source combine(Source left, Source right, @Nullable OuterRow lateral) {
    environment.analysis().countColumns(left.width() + right.width());
    Scope both = left.scope().join(right.scope(), left.width());
    RelDataType row =
        SqlValidatorUtil.createJoinType(
            RelTypes.FACTORY, left.rel().getRowType(), right.rel().getRowType(), null, List.of());
    Block block = new Block(environment, both, row, Clause.ON);
    Scope scope = both;
    Expr condition;
    if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
      SharedColumns shared =
          new SharedColumns(environment, join, both, left.scope().entries().size());
      condition = environment.at(join, shared::condition);
      scope = shared.merged(type);
    } else {
      condition = block.bindCondition(join.getCondition());
    }
    Expr on = condition;
    RelNode rel =
        environment.at(
            Objects.requireNonNullElse(join.getCondition(), join),
            () ->
                lateral == null
                    ? join(block, left, right, on)
                    : correlate(block, left, right, on, lateral));
    return new Source(rel, type.projectsRight() ? scope : left.scope());
  }

  private RelNode join(Block block, Source left, Source right, Expr condition) {
    Translation translation = translation(block, column -> RexInputRef.of(column, block.row));
    RexNode rex = translation.toRex(condition);
    return LogicalJoin.create(
        left.rel(), right.rel(), List.of(), rex, translation.variables(), type);
  }

  private RelNode correlate(Block block, Source left, Source right, Expr condition, OuterRow row) {
    if (type != JoinRelType.INNER && type != JoinRelType.LEFT) {
      throw environment.invalid(
          join.getRight(), "Only an inner or LEFT JOIN can read the rows to its left");
    }
    RelNode matches = right.rel();
    if (!condition.equals(Expr.TRUE)) {
      int width = left.width();
      Translation translation =
          translation(
              block,
              column ->
                  column < width
                      ? row.field(column)
                      : RexInputRef.of(column - width, right.rel().getRowType()));
      matches = Rels.filter(matches, translation.toRex(condition), Set.of());
      if (!translation.variables().isEmpty()) {
        throw environment.unsupported(
            join, "A correlated sub-query in the condition of a LATERAL join");
      }
    }
    return LogicalCorrelate.create(
        left.rel(),
        matches,
        List.of(),
        Objects.requireNonNull(row.variable()),
        row.columnsRead(),
        type);
  }

  private static Translation translation(Block block, IntFunction<RexNode> columns) {
    return new Translation(
        block,
        expr ->
            expr instanceof Expr.Column column && block.slot(column) == null
                ? columns.apply(column.index())
                : null);
  }
}
