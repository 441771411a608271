package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// WITH RECURSIVE: the seed's rows, then the step's round after round, until a round adds none. It
/// stands within the definition of a [LogicalShare].
public final class LogicalRecurse extends LogicalNode {
  /// What ties the step to the seed.
  ///
  /// @param latest holds, for the step to read, the rows that the round before added
  /// @param sources for the seed and the step, as in [LogicalUnion]
  /// @param distinct whether a row that was given before is dropped
  public record Rounds(
      LogicalStore latest,
      List<List<Variable>> sources,
      List<Variable> outputs,
      boolean distinct) {}

  private final Rounds rounds;
  private final long wanted;

  /// A recursion that may stop early.
  ///
  /// @param wanted no round starts once there are this many rows; may be [LogicalSort#ALL]
  public LogicalRecurse(RelNode seed, RelNode step, Rounds rounds, long wanted) {
    super(List.of(seed, step), rounds.outputs);
    this.rounds = rounds;
    this.wanted = wanted;
  }

  public LogicalNode seed() {
    return input();
  }

  public LogicalNode step() {
    return of(getInput(1));
  }

  public Rounds rounds() {
    return rounds;
  }

  public long wanted() {
    return wanted;
  }

  @Override
  public List<Variable> outputs() {
    return rounds.outputs;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalRecurse(inputs.get(0), inputs.get(1), rounds, wanted);
  }
}
