package dev.isinglass.exec.build;

import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.aggregate.AggregateOperator;
import dev.isinglass.exec.index.BoundsIndexBuilder;
import dev.isinglass.exec.join.JoinOperator;
import dev.isinglass.exec.join.JoinProgress;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scan.ScanOperator;
import dev.isinglass.exec.share.RecurseOperator;
import dev.isinglass.exec.share.SharedRows;
import dev.isinglass.exec.sort.SortOperator;
import dev.isinglass.exec.stream.FallibleKeys;
import dev.isinglass.exec.stream.FilterOperator;
import dev.isinglass.exec.stream.LimitOperator;
import dev.isinglass.exec.stream.ProjectOperator;
import dev.isinglass.exec.stream.ValuesOperator;
import dev.isinglass.exec.window.ShortlistOperator;
import dev.isinglass.exec.window.UnnestOperator;
import dev.isinglass.exec.window.WindowOperator;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Recurse;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Share;
import dev.isinglass.plan.physical.Shortlist;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import dev.isinglass.plan.physical.Union;
import dev.isinglass.plan.physical.Unnest;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.plan.physical.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Makes the operators of one query's plan.
public final class Operators {
  private final QueryContext context;
  private final ExpressionCompiler compiler;
  private final boolean hooks;

  /// The rows of the stores that the nodes above hold.
  private final Map<Store, Operator> stores;

  /// @param hooks whether scans may ask plugins' bounds hooks
  public Operators(QueryContext context, boolean hooks) {
    this.context = context;
    this.compiler = new ExpressionCompiler(context.cancellation()::check);
    this.hooks = hooks;
    this.stores = Map.of();
  }

  /// For the part of the plan that can read one more store.
  private Operators(Operators outer, Store store, Operator rows) {
    this.context = outer.context;
    this.compiler = outer.compiler;
    this.hooks = outer.hooks;
    this.stores = new HashMap<>(outer.stores);
    stores.put(store, rows);
  }

  /// For plans that read a store which no node of theirs defines.
  public Operators with(Store store, Operator rows) {
    return new Operators(this, store, rows);
  }

  public Operator of(PlanNode node) {
    return over(node, inputsOf(node));
  }

  /// Records what each scan would read, without running anything.
  public void preview(PlanNode node) {
    if (node instanceof Scan scan) {
      ScanOperator.explain(scan, context.decisions(), hooks, context.cancellation()::check);
    }
    node.inputs().forEach(this::preview);
    if (node instanceof Join join) {
      var _ = JoinProgress.of(join, context.decisions());
    }
  }

  /// None for a node that makes its inputs' operators itself.
  private List<Operator> inputsOf(PlanNode node) {
    PlanNode plain = node instanceof PlanNode.Extension extension ? extension.replaced() : node;
    if (plain instanceof Join join
        && node.inputs().stream().anyMatch(FallibleKey.class::isInstance)
        && join.left() instanceof FallibleKey left
        && join.right() instanceof FallibleKey right) {
      FallibleKeys keys = new FallibleKeys(join, context.filters(), compiler);
      return List.of(
          keys.operator(0, left, of(left.input())), keys.operator(1, right, of(right.input())));
    }
    return node instanceof Share || node instanceof Recurse
        ? List.of()
        : node.inputs().stream().map(this::of).toList();
  }

  private Operator share(Share node) {
    SharedRows rows =
        new SharedRows(of(node.definition()), node.definition().schema().types(), context);
    return rows.around(new Operators(this, node.store(), rows).of(node.body()));
  }

  private Operator recurse(Recurse node) {
    return new RecurseOperator(
        of(node.seed()),
        latest -> new Operators(this, node.latest(), latest).of(node.step()),
        node,
        context);
  }

  private Operator over(PlanNode node, List<Operator> inputs) {
    return switch (node) {
      case Scan scan -> new ScanOperator(scan, context, compiler, hooks);
      case ValuesNode values -> new ValuesOperator(values, context);
      case Filter filter -> new FilterOperator(inputs.getFirst(), filter.predicate(), compiler);
      case Project project -> new ProjectOperator(inputs.getFirst(), project.exprs(), compiler);
      case Aggregate aggregate -> new AggregateOperator(inputs.getFirst(), aggregate, context);
      case Join join ->
          new JoinOperator(
              inputs.getFirst(),
              inputs.getLast(),
              join,
              BoundsIndexBuilder.of(join, compiler, context),
              context,
              compiler);
      case Sort sort -> SortOperator.of(inputs.getFirst(), sort, context);
      case Limit limit -> new LimitOperator(inputs.getFirst(), limit, context);
      case Union _ -> () -> new ConcatSource(inputs.stream().map(Operator::open).toList());
      case Window window -> WindowOperator.of(inputs.getFirst(), window, context);
      case Shortlist shortlist -> new ShortlistOperator(inputs.getFirst(), shortlist, context);
      case Unnest unnest -> new UnnestOperator(inputs.getFirst(), unnest);
      case Share share -> share(share);
      case Recurse recurse -> recurse(recurse);
      case StoreScan scan -> Objects.requireNonNull(stores.get(scan.store()));
      case FallibleKey _ -> throw new IllegalArgumentException("Stands only below a join");
      case PlanNode.Extension extension when extension instanceof SelfRunning own ->
          own.operator(inputs, others -> over(extension.replaced(), others), context);
      case PlanNode.Extension extension -> over(extension.replaced(), inputs);
    };
  }
}
