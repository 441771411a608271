package dev.isinglass.plan.physical;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Refuses a plan that breaks what the operators rely on, so that a faulty rule gives an error and
/// never a wrong answer.
public final class PlanCheck {
  private final Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<Store, List<DataType>> stores = new HashMap<>();

  private PlanCheck() {}

  /// Checks every node of the plan.
  ///
  /// @throws IsinglassException `INTERNAL`, naming the fault
  public static void verify(PlanNode root) {
    new PlanCheck().visit(root, Set.of());
  }

  /// @param updated the dynamic filters that operators above the node keep up to date
  private void visit(PlanNode node, Set<DynamicFilter> updated) {
    require(seen.add(node), "a node stands twice");
    checkNode(node, updated);
    List<PlanNode> inputs = node.inputs();
    for (int i = 0; i < inputs.size(); i++) {
      visit(inputs.get(i), i == 0 ? withOwnFilters(node, updated) : updated);
      if (node instanceof Share share) {
        stores.put(share.store(), share.definition().schema().types());
      } else if (node instanceof Recurse recurse) {
        stores.put(recurse.latest(), recurse.schema().types());
      }
    }
  }

  private static Set<DynamicFilter> withOwnFilters(PlanNode node, Set<DynamicFilter> updated) {
    Set<DynamicFilter> all = new HashSet<>(updated);
    if (node instanceof Join join) {
      all.addAll(join.dynamicFilters());
      Optional.ofNullable(join.indexing()).map(Indexing::filter).ifPresent(all::add);
    } else if (node instanceof Sort sort && sort.cutoff() != null) {
      all.add(sort.cutoff());
    }
    return all;
  }

  private void checkNode(PlanNode node, Set<DynamicFilter> updated) {
    switch (node) {
      case Scan scan -> checkScan(scan, updated);
      case ValuesNode(var schema, var rows) ->
          rows.forEach(
              row -> checkTypes(row.stream().map(Expr::type).toList(), schema, "constant rows"));
      case Filter(var input, var predicate) -> checkPredicate(predicate, input.schema());
      case Project project -> {
        Schema input = project.input().schema();
        project.exprs().forEach(expr -> checkExpr(expr, input));
      }
      case Aggregate(var input, var keys, var calls) -> {
        Schema schema = input.schema();
        checkColumns(keys, schema);
        calls.forEach(call -> checkCall(call, schema));
      }
      case Sort sort -> checkColumns(columns(sort.keys()), sort.input().schema());
      case Limit(var _, long offset, long fetch) ->
          require(offset >= 0 && fetch >= 0, "a limit is negative");
      case Window window -> checkWindow(window);
      case Shortlist shortlist -> checkColumns(shortlist.partition(), shortlist.schema());
      case Unnest unnest -> checkColumns(unnest.columns(), unnest.input().schema());
      case Join join -> checkJoin(join);
      case FallibleKey(var input, var value) -> checkExpr(value, input.schema());
      case Share _ -> {}
      case StoreScan scan ->
          require(
              scan.schema().types().equals(stores.get(scan.store())),
              "shared rows are read before they are defined, or as other types");
      case Recurse _, Union _ -> {
        Schema schema = node.schema();
        String what = node instanceof Union ? "a union's inputs" : "a recursion's inputs";
        node.inputs().forEach(input -> checkTypes(input.schema().types(), schema, what));
      }
      case PlanNode.Extension extension -> {
        require(
            extension.schema().types().equals(extension.replaced().schema().types()),
            "a replacement changes the types of its node");
        checkNode(extension.replaced(), updated);
      }
    }
  }

  private static void checkTypes(List<DataType> types, Schema schema, String what) {
    require(types.equals(schema.types()), what + " differ in their types");
  }

  private static void checkScan(Scan scan, Set<DynamicFilter> updated) {
    Schema schema = scan.schema();
    checkPredicate(scan.pruneBy(), schema);
    checkPredicate(scan.filter(), schema);
    for (DynamicFilter.Use use : scan.dynamicFilters()) {
      require(
          use.filter() instanceof DynamicFilter.Extreme || updated.contains(use.filter()),
          "no operator updates a scan's dynamic filter");
      checkExpr(use.value(), schema);
    }
  }

  private static void checkJoin(Join join) {
    Schema left = join.left().schema();
    Schema right = join.right().schema();
    for (Join.Key key : join.keys()) {
      checkColumns(List.of(key.left()), left);
      checkColumns(List.of(key.right()), right);
      require(left.type(key.left()).equals(right.type(key.right())), "join keys differ in type");
    }
    Schema both = left.concat(right.fields());
    checkPredicate(join.condition(), both);
    Indexing indexing = join.indexing();
    if (indexing != null) {
      checkPredicate(indexing.by(), both);
      Nearest nearest = indexing.nearest();
      if (nearest != null) {
        checkExpr(nearest.distance(), both);
        require(
            join.type() == Join.Type.INNER || join.type() == Join.Type.LEFT,
            "a nearest search would change which right rows have a match");
      }
    }
  }

  private static void checkWindow(Window window) {
    Schema input = window.input().schema();
    for (WindowCall call : window.calls()) {
      switch (call) {
        case WindowCall.Aggregated aggregated -> checkCall(aggregated.call(), input);
        case WindowCall.Positional positional -> checkColumns(positional.args(), input);
      }
    }
    require(
        window.isHashed()
            || Ordering.suits(Ordering.of(window.input()), window.partition(), window.order()),
        "a window's input is not sorted");
  }

  private static void checkCall(AggregateCall call, Schema input) {
    checkColumns(call.args(), input);
    checkColumns(columns(call.order()), input);
    if (call.filter() >= 0) {
      checkExpr(new Expr.Column(call.filter(), DataType.BOOLEAN), input);
    }
  }

  private static void checkPredicate(Expr predicate, Schema input) {
    require(predicate.type().equals(DataType.BOOLEAN), "a condition is not BOOLEAN");
    checkExpr(predicate, input);
  }

  private static void checkExpr(Expr expr, Schema input) {
    if (expr instanceof Expr.Column(int index, DataType type)) {
      checkColumns(List.of(index), input);
      require(input.type(index).equals(type), "a column is read as another type than it has");
    }
    expr.args().forEach(arg -> checkExpr(arg, input));
  }

  private static void checkColumns(List<Integer> columns, Schema input) {
    columns.forEach(
        column -> require(column >= 0 && column < input.size(), "a column does not exist"));
  }

  private static List<Integer> columns(List<SortKey> keys) {
    return keys.stream().map(SortKey::column).toList();
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IsinglassException(ErrorCode.INTERNAL, "The plan is invalid: " + fault);
    }
  }
}
