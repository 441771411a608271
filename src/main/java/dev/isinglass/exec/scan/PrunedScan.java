package dev.isinglass.exec.scan;

import dev.isinglass.column.DataType;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.hooks.OwnBounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.DynamicFilter.JoinKeys;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.HookDecision;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.prune.NothingPruned;
import dev.isinglass.storage.prune.PageHooks;
import dev.isinglass.storage.prune.Pruner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A scan after its predicate and its joins' key ranges have met the statistics.
///
/// @param rankings one for each top-k or extreme above the scan
/// @param reason why nothing was pruned; null if something was, or if nothing asked for it
record PrunedScan(
    Scan scan,
    FilterChannels filters,
    Pruner pruner,
    ScanPlan plan,
    List<TopKRanking> rankings,
    PageHooks pageHooks,
    @Nullable String reason) {
  private record Analysis(ScanPlan plan, List<TopKRanking> rankings, List<HookDecision> hooks) {}

  /// Calls all bounds hooks under one watchdog, and records how they fared.
  static PrunedScan of(
      Scan scan,
      FilterChannels filters,
      boolean hooksOn,
      Decisions decisions,
      Runnable checkpoint) {
    List<Expr> limits = new ArrayList<>(Exprs.conjuncts(scan.pruneBy()));
    List<DynamicFilter.Use> cutoffs = new ArrayList<>();
    for (DynamicFilter.Use use : scan.dynamicFilters()) {
      if (use.filter() instanceof JoinKeys join) {
        filters.of(join).ifPresent(keys -> limits.addAll(keyRange(use.value(), keys)));
      } else if (use.filter() instanceof DynamicFilter.JoinBounds join) {
        filters
            .of(join)
            .ifPresent(
                bounds -> limits.add(new Expr.Call(bounds, use.value().args(), DataType.BOOLEAN)));
      } else if (Intervals.isOrdered(use.value().type())) {
        cutoffs.add(use);
      }
    }
    Pruner pruner = new Pruner(scan.columns(), Exprs.and(limits));
    List<Expr> subjects =
        Stream.concat(limits.stream(), cutoffs.stream().map(DynamicFilter.Use::value)).toList();
    Function<PluginBounds, List<HookDecision>> describe =
        hooks -> hooks.decisions(function -> textOfUses(function, subjects, scan));
    Analysis analysis =
        PluginBounds.run(
            hooksOn,
            subjects,
            hooks -> {
              ScanPlan plan = scan.table().plan(scan.columns(), pruner.filter(hooks, checkpoint));
              List<TopKRanking> rankings =
                  cutoffs.stream()
                      .map(use -> new TopKRanking(use, pruner, plan, hooks, checkpoint))
                      .toList();
              return new Analysis(plan, rankings, describe.apply(hooks));
            });
    analysis.hooks().forEach(decisions::addHook);
    ScanPlan left = analysis.plan();
    String reason =
        left.anyPruned() || left.size() == 0 ? null : whyNothing(scan, pruner, left, hooksOn);
    boolean hooksWork =
        hooksOn
            && analysis.hooks().stream()
                .noneMatch(hook -> hook.outcome() == HookDecision.Outcome.FAILED);
    PageHooks pageHooks = new PageHooks(hooksWork, describe, decisions::addHook, checkpoint);
    return new PrunedScan(scan, filters, pruner, left, analysis.rankings(), pageHooks, reason);
  }

  /// What bloom filters and page indexes leave of a split. This may read its file.
  List<RowRange> rowsOf(Split split) {
    return split.within(pruner.rowsToRead(split.survivor(), pageHooks));
  }

  /// The row groups to visit first: the best by each ranking, and then the first one's others.
  List<Integer> leaders() {
    return Stream.concat(
            rankings.stream().flatMap(ranking -> ranking.leaders().stream().limit(1)),
            rankings.stream().limit(1).flatMap(ranking -> ranking.leaders().stream()))
        .distinct()
        .toList();
  }

  /// Whether some top-k, or else every extreme, already has rows that beat all of this row group's.
  boolean cannotWin(Split split) {
    Predicate<TopKRanking> beaten = ranking -> ranking.cannotWin(split, filters);
    return !rankings.isEmpty()
        && (rankings.getFirst().isOfExtreme()
            ? rankings.stream().allMatch(beaten)
            : rankings.stream().anyMatch(beaten));
  }

  private static List<Expr> keyRange(Expr value, FilterChannels.Keys keys) {
    if (keys.min() == null || keys.max() == null) {
      return List.of(Expr.FALSE);
    }
    Expr least = new Expr.Literal(keys.min(), value.type());
    Expr greatest = new Expr.Literal(keys.max(), value.type());
    if (least.equals(greatest)) {
      return List.of(Exprs.predicate(Builtin.EQUAL, value, least));
    }
    return List.of(
        Exprs.predicate(Builtin.GREATER_OR_EQUAL, value, least),
        Exprs.predicate(Builtin.LESS_OR_EQUAL, value, greatest));
  }

  private static String textOfUses(InstalledFunction function, List<Expr> subjects, Scan scan) {
    List<String> names = scan.schema().names();
    return subjects.stream()
        .filter(
            subject ->
                Exprs.contains(
                    subject,
                    part ->
                        part instanceof Expr.Call call
                            && (Exprs.isPluginCall(call)
                                ? PluginFunction.of(call).equals(function)
                                : call.function() instanceof OwnBounds)))
        .map(subject -> SqlText.of(subject, names))
        .collect(Collectors.joining("; "));
  }

  private static @Nullable String whyNothing(
      Scan scan, Pruner pruner, ScanPlan plan, boolean hooksOn) {
    if (Exprs.isVolatile(scan.filter())) {
      return "the filter is volatile";
    }
    if (!scan.pruneBy().equals(Expr.TRUE)) {
      return NothingPruned.because(pruner, scan.table(), scan.columns(), plan, hooksOn);
    }
    return scan.filter().equals(Expr.TRUE) ? null : "pruning is off";
  }
}
