package dev.isinglass.plan.physical;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Follows the metadata of tables' columns, such as units, to the columns of a result that hold
/// their values unchanged.
public final class ResultMetadata {
  private final Map<Store, List<Map<String, String>>> stores = new HashMap<>();

  private ResultMetadata() {}

  /// For each column.
  public static List<Map<String, String>> of(PlanNode root) {
    return new ResultMetadata().visit(root);
  }

  private List<Map<String, String>> visit(PlanNode node) {
    List<Map<String, String>> leading =
        new ArrayList<>(
            switch (node) {
              case Scan scan ->
                  scan.columns().stream().map(it -> scan.table().notes(it).metadata()).toList();
              case Project project -> {
                List<Map<String, String>> input = visit(project.input());
                yield project.exprs().stream().map(expr -> of(expr, input)).toList();
              }
              case Aggregate aggregate ->
                  aggregate.keys().stream().map(visit(aggregate.input())::get).toList();
              // The others keep their input's columns, and may add some.
              case UnaryNode unary -> visit(unary.input());
              case Join join ->
                  switch (join.type()) {
                    case INNER, LEFT, RIGHT, FULL ->
                        join.inputs().stream().flatMap(side -> visit(side).stream()).toList();
                    case SEMI, ANTI, MARK -> visit(join.left());
                    case RIGHT_SEMI, RIGHT_ANTI -> visit(join.right());
                  };
              case Union union ->
                  union.inputs().stream().map(this::visit).reduce(this::agreed).orElseThrow();
              case Share share -> {
                stores.put(share.store(), visit(share.definition()));
                yield visit(share.body());
              }
              case StoreScan scan -> stores.getOrDefault(scan.store(), List.of());
              case PlanNode.Extension extension -> visit(extension.replaced());
              case ValuesNode _, Recurse _ -> List.<Map<String, String>>of();
            });
    for (int width = node.schema().size(); leading.size() < width; ) {
      leading.add(Map.of());
    }
    return leading;
  }

  /// A value that is only blanked in some rows, as the keys of a ROLLUP are, is unchanged.
  private static Map<String, String> of(Expr expr, List<Map<String, String>> input) {
    List<Expr> args = expr.args();
    if (Exprs.isCall(expr, Builtin.CASE)
        && args.size() == 3
        && args.getLast() instanceof Expr.Literal otherwise
        && otherwise.value() == null) {
      return of(args.get(1), input);
    }
    return expr instanceof Expr.Column column ? input.get(column.index()) : Map.of();
  }

  private List<Map<String, String>> agreed(
      List<Map<String, String>> some, List<Map<String, String>> others) {
    List<Map<String, String>> both = new ArrayList<>();
    for (int column = 0; column < some.size(); column++) {
      Map<String, String> entries = new HashMap<>(some.get(column));
      entries.entrySet().retainAll(others.get(column).entrySet());
      both.add(entries);
    }
    return both;
  }
}
