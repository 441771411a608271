package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalJoin.Marker;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A second instance of a relation, with new variables in the place of all that it defines.
public final class Duplicate {
  private final Map<Variable, Variable> renamed;
  private final LogicalNode relation;

  public Duplicate(LogicalNode original) {
    this(original, Map.of());
  }

  /// Copies a correlated relation.
  ///
  /// @param outer what the copy reads in the place of an outer query's variables
  public Duplicate(LogicalNode original, Map<Variable, Variable> outer) {
    this.renamed = new HashMap<>(outer);
    this.relation = original.rewrite(this::copy);
  }

  public LogicalNode relation() {
    return relation;
  }

  /// The expression over the copy's variables.
  public Expr of(Expr expr) {
    return References.substitute(expr, renamed);
  }

  public List<Variable> of(List<Variable> originals) {
    return originals.stream().map(this::variable).toList();
  }

  private Variable variable(Variable original) {
    return renamed.getOrDefault(original, original);
  }

  /// Inputs are copied first and from left to right, so each variable is renamed before it is read.
  private LogicalNode copy(LogicalNode node) {
    Workspace workspace = node.workspace();
    workspace.checkpoint();
    node.defines().forEach(column -> renamed.computeIfAbsent(column, workspace::newVariable));
    return switch (node) {
      case LogicalScan scan ->
          new LogicalScan(workspace, scan.table(), scan.positions(), of(scan.outputs()));
      case LogicalValues values ->
          new LogicalValues(workspace, of(values.outputs()), values.rows());
      case LogicalStoreScan scan ->
          new LogicalStoreScan(workspace, scan.store(), scan.sources(), of(scan.outputs()));
      case LogicalShare _, LogicalRecurse _ ->
          throw new IllegalArgumentException("Stands only above what is copied");
      case LogicalFilter _ -> node.mapExprs(this::of, this::of);
      case LogicalProject project ->
          new LogicalProject(
              node.input(),
              project.assignments().stream()
                  .map(old -> new Assignment(variable(old.column()), of(old.value())))
                  .toList());
      case LogicalTrim _ -> new LogicalTrim(node.input(), of(node.outputs()));
      case LogicalJoin join -> {
        List<Expr> conditions = join.conditions().stream().map(this::of).toList();
        yield join.mark() instanceof Marker(var column, var test)
            ? new LogicalJoin(
                join.left(), join.right(), conditions, new Marker(variable(column), of(test)))
            : join.with(join.left(), join.right(), conditions);
      }
      case LogicalAggregate aggregate ->
          new LogicalAggregate(
              node.input(),
              of(aggregate.keys()),
              aggregate.measures().stream().map(old -> old.rename(this::variable)).toList());
      case LogicalSort sort ->
          new LogicalSort(
              node.input(),
              OrderKey.rename(sort.keys(), this::variable),
              sort.offset(),
              sort.fetch());
      case LogicalWindow window ->
          new LogicalWindow(
              node.input(),
              of(window.partition()),
              OrderKey.rename(window.order(), this::variable),
              window.calls().stream().map(old -> old.rename(this::variable)).toList());
      case LogicalUnion union ->
          new LogicalUnion(
              node.inputs(), union.sources().stream().map(this::of).toList(), of(node.outputs()));
      case LogicalUnnest unnest ->
          new LogicalUnnest(
              node.input(),
              of(unnest.columns()),
              unnest.ordinality(),
              unnest.outer(),
              of(node.defines()));
    };
  }
}
