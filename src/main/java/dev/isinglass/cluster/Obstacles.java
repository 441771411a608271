package dev.isinglass.cluster;

import dev.isinglass.exec.aggregate.PartialAggregation;
import dev.isinglass.exec.join.JoinTypes;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Indexing;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.Nearest;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Recurse;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Share;
import dev.isinglass.plan.physical.Shortlist;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Union;
import dev.isinglass.plan.physical.Unnest;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.plugin.Functions;
import dev.isinglass.storage.catalog.TableCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Says why an operator cannot run in many tasks at once, each on its share of the rows. Whatever
/// it does not know cannot.
final class Obstacles {
  private final TableCatalog catalog;
  private final Functions functions;
  private final ClusterSettings settings;
  private final Map<Callee, Boolean> known = new HashMap<>();

  Obstacles(Cluster cluster, Functions functions) {
    this.catalog = cluster.catalog();
    this.settings = cluster.settings();
    this.functions = functions;
  }

  /// Whether tasks can make an aggregate's states, for someone else to merge.
  static boolean hasStates(Aggregate node) {
    return PartialAggregation.isPossible(node) && areKnown(node.calls().stream());
  }

  /// Null if there is none, given that its inputs run in tasks too.
  @Nullable String of(PlanNode node) {
    return switch (node) {
      case Scan scan when !catalog.holds(scan.table()) ->
          "its rows are not those of files that executors can read";
      case Scan scan -> in(Stream.of(scan.pruneBy(), scan.filter()));
      case Filter filter -> in(Stream.of(filter.predicate()));
      case Project project -> in(project.exprs().stream());
      case Unnest _, Shortlist _, Union _ -> null;
      case Sort sort -> sort.fetch() == Sort.ALL ? null : "it picks from each task's best rows";
      case Limit _ -> "it counts the rows of all tasks";
      case Aggregate aggregate -> of(aggregate);
      case Window window -> of(window);
      case Join join -> of(join);
      case FallibleKey key -> in(Stream.of(key.value()));
      case Share _, Recurse _ -> "the rows of a WITH query are kept on the server";
      default -> "executors do not have this operator";
    };
  }

  private @Nullable String of(Aggregate node) {
    if (!areKnown(node.calls().stream())) {
      return "executors do not have one of its aggregates";
    }
    if (!hasStates(node)) {
      return node.keys().isEmpty()
          ? "it has one group, and a call that needs all of its values"
          : null;
    }
    double tasks = Math.max(1, (double) Volumes.unpruned(node) / settings.taskBytes());
    boolean few =
        !RowCount.of(node).equals(RowCount.UNKNOWN)
            && tasks * Volumes.given(node) < settings.broadcastBytes();
    return few || node.keys().isEmpty() ? "it merges the tasks' states of few groups" : null;
  }

  private static @Nullable String of(Window node) {
    if (!areKnown(
        node.calls().stream()
            .flatMap(
                call ->
                    call instanceof WindowCall.Aggregated it
                        ? Stream.of(it.call())
                        : Stream.empty()))) {
      return "executors do not have one of its aggregates";
    }
    if (node.partition().isEmpty()) {
      return "it has no PARTITION BY";
    }
    return node.isHashed() || standsOnSort(node.input())
        ? null
        : "its rows were sorted for another window";
  }

  /// Whether each task's rows come straight from its range of a sort.
  private static boolean standsOnSort(PlanNode node) {
    return switch (node) {
      case Sort _ -> true;
      case Window window -> !window.isHashed() && standsOnSort(window.input());
      case Filter _, Project _, Shortlist _ -> standsOnSort(node.inputs().getFirst());
      default -> false;
    };
  }

  private @Nullable String of(Join node) {
    if (Plans.cannotPartition(node) && JoinTypes.tracksRight(node.type())) {
      return "it has no key to partition by, and asks which stored rows have a match";
    }
    Indexing index = node.indexing();
    Nearest nearest = index == null ? null : index.nearest();
    return in(
        Stream.of(
            node.condition(),
            node.right() instanceof FallibleKey key ? key.value() : Expr.TRUE,
            index == null ? Expr.TRUE : index.by(),
            nearest == null ? Expr.TRUE : nearest.distance()));
  }

  /// A task that is run again must give the same rows, so nothing volatile leaves the server.
  private @Nullable String in(Stream<Expr> exprs) {
    List<Expr> all = exprs.toList();
    if (all.stream().anyMatch(Exprs::isVolatile)) {
      return "it calls a volatile function";
    }
    return all.stream()
            .anyMatch(
                expr ->
                    Exprs.contains(
                        expr, part -> part instanceof Expr.Call call && !isKnown(call.function())))
        ? "executors do not have one of its functions"
        : null;
  }

  private boolean isKnown(Callee function) {
    return known.computeIfAbsent(
        function,
        _ ->
            FunctionCatalog.functionOfKey(function.key(), functions).equals(Optional.of(function)));
  }

  private static boolean areKnown(Stream<AggregateCall> calls) {
    return calls
        .map(AggregateCall::function)
        .allMatch(it -> FunctionCatalog.aggregateOfKey(it.key()).equals(Optional.of(it)));
  }
}
