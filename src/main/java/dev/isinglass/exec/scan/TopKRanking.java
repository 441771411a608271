package dev.isinglass.exec.scan;

import dev.isinglass.column.DataType;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.prune.Pruner;
import dev.isinglass.storage.prune.TopKOrder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/// What a scan's row groups could offer to a top-k above it. Only the most promising are ranked one
/// by one, since there may be millions.
final class TopKRanking {
  private static final int MOST_LEADERS = 8192;

  private final DynamicFilter.Cutoff cutoff;
  private final boolean tiesWin;
  private final Pruner pruner;
  private final Bounds key;
  private final DataType keyType;
  private final TopKOrder order;

  /// What the key can be in each, the best first.
  private final Map<Integer, Interval> leaders = new LinkedHashMap<>();

  /// What the key can be in all the others.
  private @Nullable Interval rest;

  private record Ranked(int rowGroup, Interval keys) {}

  /// Ranks all of a plan.
  ///
  /// @param use of a cut-off or an extreme, with a value of an ordered type
  TopKRanking(
      DynamicFilter.Use use,
      Pruner pruner,
      ScanPlan plan,
      PluginBounds hooks,
      Runnable checkpoint) {
    this.cutoff =
        use.filter() instanceof DynamicFilter.Extreme extreme
            ? extreme.cutoff()
            : (DynamicFilter.Cutoff) use.filter();
    this.tiesWin = use.filter() instanceof DynamicFilter.Cutoff;
    this.pruner = pruner;
    this.key = Bounds.of(use.value());
    this.keyType = use.value().type();
    this.order = new TopKOrder(use.value().type(), cutoff.descending(), cutoff.nullsFirst());
    Comparator<Ranked> bestFirst =
        Comparator.comparing(Ranked::keys, order::compare).thenComparingInt(Ranked::rowGroup);
    PriorityQueue<Ranked> best = new PriorityQueue<>(bestFirst.reversed());
    for (int rowGroup = 0; rowGroup < plan.size(); rowGroup++) {
      checkpoint.run();
      best.add(new Ranked(rowGroup, keysOf(plan.survivor(rowGroup), hooks)));
      if (best.size() > MOST_LEADERS) {
        Interval worst = best.remove().keys();
        rest = rest == null ? worst : rest.hull(worst);
      }
    }
    best.stream().sorted(bestFirst).forEachOrdered(it -> leaders.put(it.rowGroup(), it.keys()));
  }

  /// The most promising row groups, the best first.
  List<Integer> leaders() {
    return List.copyOf(leaders.keySet());
  }

  /// Publishes the cut-off that there would be if the best row group had enough rows.
  void guessCutoff(FilterChannels filters) {
    leaders.values().stream()
        .filter(Interval::hasValues)
        .findFirst()
        .map(best -> cutoff.descending() ? best.low() : best.high())
        .ifPresent(worst -> filters.publish(cutoff, new Expr.Literal(worst, keyType)));
  }

  /// Whether the top-k already has enough rows that beat all of the split's.
  boolean cannotWin(Split split, FilterChannels filters) {
    Expr.Literal bar = filters.of(cutoff).orElse(null);
    if (bar == null) {
      return false;
    }
    Interval keys = leaders.get(split.rowGroup());
    if (keys != null) {
      return loses(keys, bar);
    }
    return loses(Objects.requireNonNull(rest), bar)
        || loses(keysOf(split.survivor(), PluginBounds.NONE), bar);
  }

  /// Whether this serves `min` or `max`, and not a sort.
  boolean isOfExtreme() {
    return !tiesWin;
  }

  private boolean loses(Interval keys, Expr.Literal bar) {
    return tiesWin ? order.cannotWin(keys, bar) : order.cannotBetter(keys, bar);
  }

  private Interval keysOf(ScanPlan.Survivor survivor, PluginBounds hooks) {
    return key.over(pruner.statistics(survivor.rowGroup()), hooks);
  }
}
