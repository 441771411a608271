package dev.isinglass.offload;

import dev.isinglass.column.Batch;
import dev.isinglass.exec.aggregate.Accumulation;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Recurse;
import dev.isinglass.plan.physical.Share;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import dev.isinglass.plan.physical.Window;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/// Finds the parts of a plan that run an operator that cannot spill, and so may need the memory
/// that a device's result would keep.
final class Unspillable {
  private final Set<PlanNode> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Store> stores = new HashSet<>();

  Unspillable(PlanNode plan) {
    mark(plan);
  }

  /// Whether a node may have to keep much of an input in memory.
  ///
  /// @param stored whether the node reads that input to its end before it gives a row
  static boolean keeps(PlanNode node, boolean stored) {
    return switch (node) {
      case Window _, Recurse _ -> true;
      case Sort sort -> sort.fetch() != Sort.ALL && sort.fetch() > Batch.CAPACITY;
      case Aggregate aggregate -> !aggregate.calls().stream().allMatch(Accumulation::isMergeable);
      case Join join -> stored && join.keys().isEmpty();
      default -> false;
    };
  }

  /// Whether another input of `parent` runs one. All of a union's branches, say, are open at once.
  boolean isBeside(PlanNode parent, PlanNode input) {
    long all = parent.inputs().stream().filter(nodes::contains).count();
    return all > (nodes.contains(input) ? 1 : 0);
  }

  private void mark(PlanNode node) {
    if (node instanceof Share share) {
      mark(share.definition());
      // A shared query runs when its first reader starts.
      if (nodes.contains(share.definition())) {
        stores.add(share.store());
      }
      mark(share.body());
    } else {
      node.inputs().forEach(this::mark);
    }
    if (keeps(node, true)
        || (node instanceof StoreScan scan && stores.contains(scan.store()))
        || node.inputs().stream().anyMatch(nodes::contains)) {
      nodes.add(node);
    }
  }
}
