package dev.isinglass.cluster;

import com.google.common.math.LongMath;
import dev.isinglass.column.Schema;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.aggregate.PartialAggregation;
import dev.isinglass.exec.build.SelfRunning;
import dev.isinglass.exec.sort.SortOperator;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import java.util.List;
import java.util.function.Function;

/// A part of the server's plan that the cluster runs.
///
/// @param replaced has a [#hole] for each of the `inputs`, which the server computes and sends
/// @param shared whether its top node is an aggregate, a top-k or a limit that the server finishes
/// @param limited whether a LIMIT may stop before the last row
record Remote(
    PlanNode replaced, List<PlanNode> inputs, boolean shared, boolean limited, ClusterRun run)
    implements PlanNode.Extension, SelfRunning {
  /// A node as the plan's text shows it.
  private record Labelled(PlanNode replaced, String label) implements PlanNode.Extension {
    @Override
    public Schema schema() {
      return replaced.schema();
    }

    @Override
    public List<PlanNode> inputs() {
      return replaced.inputs();
    }

    @Override
    public PlanNode withInputs(List<PlanNode> inputs) {
      return new Labelled(replaced.withInputs(inputs), label);
    }
  }

  /// Stands for the rows of the input at a position.
  static StoreScan hole(int position, PlanNode input) {
    return new StoreScan(new Store(position, false, true), input.schema(), RowCount.of(input));
  }

  /// A plan only for showing, in which every operator stands in its place and says where it runs.
  static PlanNode spelledOut(PlanNode node) {
    return node instanceof Remote remote
        ? remote.spellOut(remote.replaced, remote.label())
        : node.withInputs(node.inputs().stream().map(Remote::spelledOut).toList());
  }

  @Override
  public Schema schema() {
    return replaced.schema();
  }

  @Override
  public PlanNode withInputs(List<PlanNode> others) {
    return new Remote(replaced, others, shared, limited, run);
  }

  @Override
  public String label() {
    return shared ? "on cluster, then here" : "on cluster";
  }

  @Override
  public Operator operator(
      List<Operator> local, Function<List<Operator>, Operator> engine, QueryContext context) {
    run.tallies().register(replaced);
    Spreader spreader = new Spreader(run, local);
    if (!shared) {
      return () -> spreader.gather(spreader.spread(replaced), schema(), Sort.ALL, limited);
    }
    PlanNode input = replaced.inputs().getFirst();
    return switch (replaced) {
      case Aggregate aggregate ->
          PartialAggregation.merging(
              () -> spreader.gatherStates(spreader.spreadToCondense(input), aggregate),
              aggregate,
              context);
      // Tasks come in their order, so ties break as they do in one sort.
      case Sort sort ->
          engine.apply(
              List.of(
                  () ->
                      spreader.gather(
                          (sort.fetch() <= SortOperator.LARGEST_TOP_K
                                  ? spreader.spreadToCondense(input)
                                  : spreader.spread(input))
                              .map(sort::withInput),
                          schema(),
                          Sort.ALL,
                          false)));
      case Limit limit ->
          engine.apply(
              List.of(
                  () ->
                      spreader.gather(
                          spreader.spread(input),
                          schema(),
                          LongMath.saturatedAdd(limit.offset(), limit.fetch()),
                          true)));
      default -> throw new IllegalStateException("The server cannot finish " + replaced.getClass());
    };
  }

  private PlanNode spellOut(PlanNode node, String label) {
    return node instanceof StoreScan hole
        ? spelledOut(inputs.get(hole.store().number()))
        : new Labelled(
            node.withInputs(
                node.inputs().stream().map(input -> spellOut(input, "on cluster")).toList()),
            label);
  }
}
