package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.logic.References;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/// A node of the logical plan.
///
/// Its columns are [Variable]s, each with a number that is unique in the query. So a predicate
/// means the same wherever it is moved, and a correlated reference is just a variable that none of
/// the node's inputs gives.
public abstract sealed class LogicalNode extends AlgebraNode
    permits LogicalLeaf,
        LogicalFilter,
        LogicalProject,
        LogicalTrim,
        LogicalJoin,
        LogicalAggregate,
        LogicalSort,
        LogicalWindow,
        LogicalUnion,
        LogicalUnnest,
        LogicalShare,
        LogicalRecurse {
  private final Workspace workspace;
  private final List<Variable> defines;

  LogicalNode(Workspace workspace, List<Variable> defines) {
    super(workspace.cluster(), List.of());
    this.workspace = workspace;
    this.defines = defines;
  }

  LogicalNode(List<? extends RelNode> inputs, List<Variable> defines) {
    super(inputs.getFirst().getCluster(), inputs);
    this.workspace = of(inputs.getFirst()).workspace;
    this.defines = defines;
  }

  /// The node itself, also where `HepPlanner` has wrapped it in a vertex of its graph.
  public static LogicalNode of(RelNode node) {
    return (LogicalNode) node.stripped();
  }

  public final Workspace workspace() {
    return workspace;
  }

  /// For most nodes, those of the input and then its own.
  public List<Variable> outputs() {
    return defines.isEmpty() ? input().outputs() : Exprs.concat(input().outputs(), defines);
  }

  /// The numbers of the outputs.
  public final BitSet gives() {
    return References.numbers(outputs());
  }

  /// The columns that this node alone brings into being.
  public final List<Variable> defines() {
    return defines;
  }

  /// The expressions of this node alone.
  public List<Expr> exprs() {
    return List.of();
  }

  /// Whether one of its own expressions is.
  public final boolean isVolatile() {
    return exprs().stream().anyMatch(Exprs::isVolatile);
  }

  /// This node with its own expressions rewritten.
  ///
  /// @param conditions gets the AND of a filter's or a join's conditions, where only truth matters
  /// @param values gets each other expression
  public LogicalNode mapExprs(UnaryOperator<Expr> conditions, UnaryOperator<Expr> values) {
    return this;
  }

  @Override
  public abstract LogicalNode withInputs(List<? extends RelNode> inputs);

  public final List<LogicalNode> inputs() {
    List<LogicalNode> inputs = new ArrayList<>();
    for (RelNode input : getInputs()) {
      inputs.add(of(input));
    }
    return inputs;
  }

  /// The first input, which for most nodes is the only one.
  public final LogicalNode input() {
    return of(getInput(0));
  }

  /// This node over what `rewrite` makes of each of its inputs.
  public final LogicalNode mapInputs(UnaryOperator<LogicalNode> rewrite) {
    List<LogicalNode> inputs = inputs();
    inputs.replaceAll(rewrite);
    return withInputs(inputs);
  }

  /// Applies `rewrite` to every node of this plan, inputs first.
  public final LogicalNode rewrite(UnaryOperator<LogicalNode> rewrite) {
    return rewrite.apply(mapInputs(input -> input.rewrite(rewrite)));
  }

  /// Whether `test` holds for this node or any below it.
  public final boolean contains(Predicate<LogicalNode> test) {
    if (test.test(this)) {
      return true;
    }
    for (RelNode input : getInputs()) {
      if (of(input).contains(test)) {
        return true;
      }
    }
    return false;
  }

  /// For `RelOptUtil.toString`, which shows a plan between two phases.
  @Override
  public final RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .itemIf("defines", text(defines()), !defines().isEmpty())
        .itemIf("exprs", text(exprs()), !exprs().isEmpty());
  }

  private String text(List<? extends Expr> exprs) {
    return exprs.stream()
        .map(expr -> SqlText.of(expr, number -> workspace.name(number) + "$" + number))
        .collect(Collectors.joining(", "));
  }
}
