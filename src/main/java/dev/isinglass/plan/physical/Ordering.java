package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The order in which a node is known to give its rows.
public final class Ordering {
  private Ordering() {}

  /// None if nothing is known.
  public static List<SortKey> of(PlanNode node) {
    return switch (node) {
      case Sort sort -> sort.keys();
      case Filter _, Shortlist _, Limit _, Window _, FallibleKey _ -> of(node.inputs().getFirst());
      case Project project -> throughProject(project);
      case PlanNode.Extension extension -> of(extension.replaced());

      case Share share -> of(share.body());
      case Scan _, ValuesNode _, Aggregate _, Unnest _, Join _, Union _, StoreScan _, Recurse _ ->
          List.of();
    };
  }

  /// The keys by which to sort a window's input.
  public static List<SortKey> forWindow(List<Integer> partition, List<SortKey> order) {
    Map<Integer, SortKey> keys = new LinkedHashMap<>();
    partition.forEach(column -> keys.put(column, new SortKey(column, false, false)));
    order.forEach(key -> keys.putIfAbsent(key.column(), key));
    return List.copyOf(keys.values());
  }

  /// Whether rows in the order `given` have each partition together, and in `order` within it.
  public static boolean suits(List<SortKey> given, List<Integer> partition, List<SortKey> order) {
    List<SortKey> wanted = forWindow(partition, order);
    int together = Set.copyOf(partition).size();
    return given.size() >= wanted.size()
        && given.subList(0, together).stream().map(SortKey::column).toList().containsAll(partition)
        && given.subList(together, wanted.size()).equals(wanted.subList(together, wanted.size()));
  }

  private static List<SortKey> throughProject(Project project) {
    List<SortKey> keys = new ArrayList<>();
    Schema input = project.input().schema();
    for (SortKey key : of(project.input())) {
      int column = project.exprs().indexOf(new Expr.Column(key.column(), input.type(key.column())));
      if (column < 0) {
        break;
      }
      keys.add(new SortKey(column, key.descending(), key.nullsFirst()));
    }
    return keys;
  }
}
