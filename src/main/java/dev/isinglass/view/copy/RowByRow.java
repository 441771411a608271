package dev.isinglass.view.copy;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Unnest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Plans in which each row of the result comes from one row of one table, so that a file's rows can
/// be added to the result, or taken from it, on their own.
final class RowByRow {
  private static final String SOURCE = "_source";

  private RowByRow() {}

  /// The plan's scan; empty if it is no such plan.
  static Optional<Scan> scanOf(PlanNode node) {
    return switch (node) {
      case Scan scan when !Exprs.isVolatile(scan.filter()) -> Optional.of(scan);
      case Filter filter when !Exprs.isVolatile(filter.predicate()) -> scanOf(filter.input());
      case Project project when project.exprs().stream().noneMatch(Exprs::isVolatile) ->
          scanOf(project.input());
      case Unnest unnest -> scanOf(unnest.input());
      default -> Optional.empty();
    };
  }

  /// Such a plan over the new and changed files alone, with each row's file's number as a last
  /// column.
  static PlanNode ofChanges(PlanNode node, SourceLedger ledger) {
    PlanNode rows = carrying(node, ledger);
    List<Expr> columns = new ArrayList<>(Exprs.columnsOf(rows.schema().types()));
    columns.add(Coercion.cast(columns.removeLast(), DataType.INTEGER));
    return new Project(rows, columns, with(node.schema().names(), SOURCE));
  }

  private static PlanNode carrying(PlanNode node, SourceLedger ledger) {
    if (node instanceof Scan scan) {
      List<Integer> columns = with(scan.columns(), scan.table().schema().size() - 1);
      return new Scan(
          new ChangedFiles(scan.table(), ledger),
          columns,
          scan.pruneBy(),
          scan.filter(),
          List.of());
    }
    PlanNode input = carrying(node.inputs().getFirst(), ledger);
    int carried = input.schema().size() - 1;
    if (node instanceof Project project) {
      Expr source = new Expr.Column(carried, DataType.VARCHAR);
      return new Project(input, with(project.exprs(), source), with(project.names(), SOURCE));
    }
    // An UNNEST adds its columns after those of its input.
    PlanNode same = node.withInputs(List.of(input));
    List<Expr> columns = new ArrayList<>(Exprs.columnsOf(same.schema().types()));
    columns.add(columns.remove(carried));
    return new Project(same, columns, with(node.schema().names(), SOURCE));
  }

  private static <T> List<T> with(List<T> items, T last) {
    return Stream.concat(items.stream(), Stream.of(last)).toList();
  }
}
