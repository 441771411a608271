package dev.isinglass.cluster.fragment;

import dev.isinglass.offload.OffloadMode;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The part of a plan that each task of a stage runs, on its own share of the rows.
///
/// @param plan has no device and no dynamic filter, and at most one [Scan], of the task's share.
///     Each of its [StoreScan]s reads one of the `inflows`.
/// @param partial an aggregate whose states are made of the plan's rows and go out in their place
public record Fragment(
    PlanNode plan,
    List<Inflow> inflows,
    @Nullable Aggregate partial,
    Outflow outflow,
    Options options) {
  /// The query's options, as far as executors heed them.
  public record Options(
      boolean hooks,
      boolean pruning,
      OffloadMode offload,
      @Nullable String device,
      boolean pageCache) {}
}
