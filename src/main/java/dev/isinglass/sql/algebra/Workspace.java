package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptCluster;
import org.jspecify.annotations.Nullable;

/// What all the nodes of one query share: its variables, the constant folder, and the clock.
public final class Workspace {
  /// Decorrelation copies parts of a query, so nested sub-queries can multiply.
  private static final int MAX_VARIABLES = 500_000;

  private final List<Field> variables = new ArrayList<>();
  private final ConstantFolder folder;
  private final Runnable checkpoint;
  private final Consumer<String> firings;
  private final Probes probes;
  private @Nullable RelOptCluster cluster;
  private int stores;

  /// For one query.
  ///
  /// @param firings is told the name of a rule each time that it changes the plan
  public Workspace(
      ConstantFolder folder, Runnable checkpoint, Consumer<String> firings, Probes probes) {
    this.probes = probes;
    probes.restart();
    this.folder = folder;
    this.checkpoint = checkpoint;
    this.firings = firings;
  }

  /// For binding alone, with no plan to follow.
  public Workspace() {
    this(expr -> expr, () -> {}, _ -> {}, new Probes(false));
  }

  public Variable newVariable(String name, DataType type) {
    if (variables.size() == MAX_VARIABLES) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "The query is too complex: its plan needs more than " + MAX_VARIABLES + " columns");
    }
    variables.add(new Field(name, type));
    return variable(variables.size() - 1);
  }

  /// A new variable with the name and type of `like`.
  public Variable newVariable(Variable like) {
    return newVariable(field(like).name(), like.type());
  }

  public List<Variable> newVariables(List<Field> fields) {
    return fields.stream().map(field -> newVariable(field.name(), field.type())).toList();
  }

  public LogicalStore newStore(boolean perRound, boolean canFail) {
    return new LogicalStore(++stores, perRound, canFail);
  }

  public Variable variable(int number) {
    return new Variable(number, variables.get(number).type());
  }

  public Field field(Variable variable) {
    return variables.get(variable.number());
  }

  public String name(int number) {
    return variables.get(number).name();
  }

  public ConstantFolder folder() {
    return folder;
  }

  public Probes probes() {
    return probes;
  }

  public Consumer<String> firings() {
    return firings;
  }

  /// Throws if the query was cancelled or has been planned for too long.
  public void checkpoint() {
    checkpoint.run();
  }

  RelOptCluster cluster() {
    if (cluster == null) {
      cluster = AlgebraNode.newCluster();
    }
    return cluster;
  }
}
