package dev.isinglass.cluster;

import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Indexing;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Sort;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Takes out of a physical plan what belongs to one machine or one run.
final class Plans {
  private Plans() {}

  static PlanNode withoutDevices(PlanNode node) {
    return node instanceof PlanNode.Extension placed
        ? withoutDevices(placed.replaced())
        : node.withInputs(node.inputs().stream().map(Plans::withoutDevices).toList());
  }

  /// As [Fragment#plan] wants it: a task wires its own dynamic filters, and its table has only the
  /// scan's columns.
  static PlanNode forExecutors(PlanNode node) {
    return switch (node.withInputs(node.inputs().stream().map(Plans::forExecutors).toList())) {
      case Scan scan ->
          new Scan(
              scan.table(),
              IntStream.range(0, scan.columns().size()).boxed().toList(),
              scan.pruneBy(),
              scan.filter(),
              List.of());
      case Sort sort -> new Sort(sort.input(), sort.keys(), sort.fetch());
      case Join join -> {
        Indexing index = join.indexing();
        yield new Join(
            join.type(),
            join.left(),
            join.right(),
            join.keys(),
            join.condition(),
            List.of(),
            index == null ? null : new Indexing(index.by(), index.nearest(), null));
      }
      case PlanNode other -> other;
    };
  }

  /// The node, and then all below it.
  static Stream<PlanNode> nodes(PlanNode node) {
    return Stream.concat(Stream.of(node), node.inputs().stream().flatMap(Plans::nodes));
  }

  static Stream<Scan> scans(PlanNode node) {
    return nodes(node).filter(Scan.class::isInstance).map(Scan.class::cast);
  }

  /// Whether every task of a join needs its whole stored side. A key that can fail is an error only
  /// if the other side has any key at all, which a partition cannot tell.
  static boolean cannotPartition(Join join) {
    return join.keys().isEmpty() || join.left() instanceof FallibleKey;
  }

  /// An input of a join, less a [FallibleKey], which cannot stand apart from the join.
  static PlanNode belowKey(PlanNode side) {
    return side instanceof FallibleKey key ? key.input() : side;
  }

  /// The input of a join with other rows in the place of [#belowKey].
  static PlanNode withRows(PlanNode side, PlanNode rows) {
    return side instanceof FallibleKey key ? key.withInput(rows) : rows;
  }
}
