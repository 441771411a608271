package dev.isinglass.plan.translate;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.List;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/// UNION is a concatenation, INTERSECT a semi join and EXCEPT an anti join, in which NULL matches
/// NULL. With ALL, the last two number the copies of each row and match the numbers too.
final class SetOperations {
  private final Workspace workspace;

  SetOperations(Workspace workspace) {
    this.workspace = workspace;
  }

  Translated translate(SetOp operation, List<Translated> inputs) {
    Translated result =
        operation.kind == SqlKind.UNION
            ? concatenate(inputs)
            : match(
                operation.kind == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI,
                operation.all,
                inputs);
    return operation.all
        ? result
        : result.with(new Group(result.relation(), distinct(result.fields()), List.of()));
  }

  private Translated concatenate(List<Translated> inputs) {
    List<Column> outputs = inputs.getFirst().fields().stream().map(workspace::newColumn).toList();
    List<Relation> branches = inputs.stream().map(Translated::relation).toList();
    List<List<Column>> sources = inputs.stream().map(Translated::fields).toList();
    return new Translated(new Concat(branches, sources, outputs), outputs);
  }

  private Translated match(JoinKind kind, boolean all, List<Translated> inputs) {
    Translated result = inputs.getFirst();
    for (Translated input : inputs.subList(1, inputs.size())) {
      Translated left = all ? numberCopies(result) : result;
      Translated right = all ? numberCopies(input) : input;
      List<Expr> same = Predicates.notDistinct(left.fields(), right.fields());
      result = result.with(new Pair(kind, left.relation(), right.relation(), same));
    }
    return result;
  }

  private Translated numberCopies(Translated input) {
    Builder rows = new Builder(input.relation(), workspace);
    Column number = rows.rowNumber(distinct(input.fields()), List.of());
    return new Translated(rows.build(), Relations.concat(input.fields(), List.of(number)));
  }

  private static List<Column> distinct(List<Column> columns) {
    return columns.stream().distinct().toList();
  }
}
