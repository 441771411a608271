package dev.isinglass.plan.logical.subquery;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalJoin.Marker;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptRuleCall;

/// Makes hash joins of an `IN` whose NULL differs from FALSE, as under NOT or in a SELECT list.
///
/// ```sql
/// x IN (SELECT y FROM b)
/// -- becomes
/// EXISTS (SELECT FROM b WHERE x = y)
///   OR (EXISTS (SELECT FROM (SELECT DISTINCT y IS NULL AS missing FROM b) WHERE x IS NULL OR
///   missing) AND NULL)
/// ```
///
/// That reads the sub-query twice, so one whose runs may differ keeps its nested loop.
public final class SplitNullAwareIn extends PlannerRule {
  public SplitNullAwareIn() {
    super(node(LogicalJoin.class, join -> join.mark() != null));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalJoin join = call.rel(0);
    Marker mark = Objects.requireNonNull(join.mark());
    Workspace workspace = join.workspace();
    BitSet right = join.right().gives();
    List<Expr> tests = Exprs.conjuncts(mark.test());
    boolean hashable = !tests.isEmpty() && tests.stream().allMatch(test -> isEquality(test, right));
    if (!hashable
        || join.isVolatile()
        || !Repeatability.holds(join.right(), References.reads(join.exprs()))) {
      return;
    }
    Variable found = workspace.newVariable(mark.column());
    Variable unknown = workspace.newVariable("unknown", DataType.BOOLEAN);
    LogicalNode marked =
        exists(join.left(), join.right(), Exprs.concat(join.conditions(), tests), found);
    Duplicate copy = new Duplicate(join.right());
    List<Expr> conditions = new ArrayList<>(join.conditions().stream().map(copy::of).toList());
    PlanBuilder rows = new PlanBuilder(copy.relation());
    Expr test = copy.of(mark.test());
    if (tests.size() == 1
        && Predicates.isSafe(test)
        && !test.args().getFirst().type().kind().isNested()) {
      Variable missing = rows.column(Predicates.isNull(test.args().get(1)), "missing");
      conditions.add(Exprs.or(List.of(Predicates.isNull(test.args().getFirst()), missing)));
    } else {
      conditions.add(Predicates.isNull(test));
    }
    BitSet read = References.reads(conditions);
    List<Variable> keys =
        rows.build().outputs().stream().filter(c -> read.get(c.number())).toList();
    boolean groupable = conditions.stream().allMatch(Predicates::respectsEquality);
    LogicalNode cases =
        groupable ? new LogicalAggregate(rows.build(), keys, List.of()) : rows.build();
    Expr value = Exprs.or(List.of(found, Exprs.and(List.of(unknown, Predicates.UNKNOWN))));
    call.transformTo(
        new LogicalProject(
            exists(marked, cases, conditions, unknown),
            List.of(new Assignment(mark.column(), value))));
  }

  private static boolean isEquality(Expr test, BitSet right) {
    return Exprs.isCall(test, Builtin.EQUAL)
        && !References.touches(test.args().get(0), right)
        && Predicates.belongsTo(test.args().get(1), right);
  }

  private static LogicalNode exists(
      LogicalNode left, LogicalNode right, List<Expr> conditions, Variable result) {
    return new LogicalJoin(left, right, conditions, new Marker(result, Expr.TRUE));
  }
}
