package dev.isinglass.plan.subquery;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Mark;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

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
public final class NullAwareIn {
  private NullAwareIn() {}

  public static Relation apply(Relation plan, Workspace workspace) {
    return Relations.rewrite(
        plan,
        node ->
            node instanceof Pair pair && pair.mark() != null
                ? split(pair, pair.mark(), workspace)
                : node);
  }

  private static Relation split(Pair pair, Mark mark, Workspace workspace) {
    BitSet right = Relations.gives(pair.right());
    List<Expr> tests = Exprs.conjuncts(mark.test());
    boolean hashable = !tests.isEmpty() && tests.stream().allMatch(test -> isEquality(test, right));
    if (!hashable
        || pair.exprs().stream().anyMatch(Exprs::isVolatile)
        || !Repeatability.holds(pair.right(), Relations.reads(pair.exprs()))) {
      return pair;
    }
    Column found = workspace.newColumn(mark.column());
    Column unknown = workspace.newColumn("unknown", DataType.BOOLEAN);
    Relation marked =
        exists(pair.left(), pair.right(), Relations.concat(pair.conditions(), tests), found);
    Duplicate copy = new Duplicate(pair.right(), workspace);
    List<Expr> conditions = new ArrayList<>(pair.conditions().stream().map(copy::of).toList());
    Builder rows = new Builder(copy.relation(), workspace);
    Expr test = copy.of(mark.test());
    if (tests.size() == 1
        && Predicates.isSafe(test)
        && !test.args().getFirst().type().kind().isNested()) {
      Column missing = rows.column(Predicates.isNull(test.args().get(1)), "missing");
      conditions.add(Exprs.or(List.of(Predicates.isNull(test.args().getFirst()), missing)));
    } else {
      conditions.add(Predicates.isNull(test));
    }
    BitSet read = Relations.reads(conditions);
    List<Column> keys = rows.build().outputs().stream().filter(c -> read.get(c.index())).toList();
    boolean groupable = conditions.stream().allMatch(Predicates::respectsEquality);
    Relation cases = groupable ? new Group(rows.build(), keys, List.of()) : rows.build();
    Expr value = Exprs.or(List.of(found, Exprs.and(List.of(unknown, Predicates.UNKNOWN))));
    return new Compute(
        exists(marked, cases, conditions, unknown), List.of(new Assignment(mark.column(), value)));
  }

  private static boolean isEquality(Expr test, BitSet right) {
    return Exprs.isCall(test, Builtin.EQUAL)
        && !Relations.touches(test.args().get(0), right)
        && Predicates.belongsTo(test.args().get(1), right);
  }

  private static Relation exists(
      Relation left, Relation right, List<Expr> conditions, Column result) {
    return new Pair(JoinKind.MARK, left, right, conditions, new Mark(result, Expr.TRUE));
  }
}
