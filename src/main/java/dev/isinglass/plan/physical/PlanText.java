package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Writes a plan for people: one node a line, each above its indented inputs.
public final class PlanText {
  private PlanText() {}

  public static String of(PlanNode root) {
    StringBuilder text = new StringBuilder();
    append(text, root, 0);
    return text.toString().stripTrailing();
  }

  private static void append(StringBuilder text, PlanNode node, int depth) {
    // A literal or a name may hold a line break, which would read as the start of another node.
    String line = line(node).replace("\n", "\\n").replace("\r", "\\r");
    text.repeat("  ", depth).append(line).append('\n');
    node.inputs().forEach(input -> append(text, input, depth + 1));
  }

  private static String line(PlanNode node) {
    return switch (node) {
      case Scan scan -> scan(scan);
      case ValuesNode values -> "Values " + RowCount.of(values);
      case Filter filter -> "Filter " + sql(filter.predicate(), input(filter));
      case Project project -> "Project " + projection(project);
      case Aggregate aggregate -> aggregate(aggregate);
      case Sort(var input, var keys, long fetch, var _) ->
          (fetch == Sort.ALL ? "Sort" : "TopK " + fetch)
              + " by "
              + order(keys, distinct(input.schema()));
      case Limit(var _, long offset, long fetch) ->
          "Limit " + (fetch == Sort.ALL ? "all" : fetch) + (offset == 0 ? "" : " offset " + offset);
      case Window window -> window(window);
      case Shortlist shortlist ->
          "Shortlist "
              + shortlist.count()
              + clause(" of each ", names(shortlist.partition(), input(shortlist)));
      case Unnest unnest ->
          (unnest.outer() ? "Unnest outer " : "Unnest ") + names(unnest.columns(), input(unnest));
      case Join join -> join(join);
      case Union _ -> "Union";
      case FallibleKey key -> "Key " + sql(key.value(), input(key));
      case Share share -> "Share the first input as #" + share.store().number();
      case StoreScan scan ->
          "Read #%d (%s)"
              .formatted(scan.store().number(), String.join(", ", scan.schema().names()));
      case Recurse recurse ->
          (recurse.distinct() ? "Recurse distinct" : "Recurse")
              + " over #"
              + recurse.latest().number()
              + (recurse.wanted() == Sort.ALL ? "" : " until " + RowCount.exact(recurse.wanted()));
      case PlanNode.Extension extension ->
          line(extension.replaced()) + " [" + extension.label() + "]";
    };
  }

  private static String scan(Scan scan) {
    Schema schema = scan.schema();
    List<Expr> pruneOnly = new ArrayList<>(Exprs.conjuncts(scan.pruneBy()));
    pruneOnly.removeAll(Exprs.conjuncts(scan.filter()));
    return "Scan %s (%s)".formatted(scan.table().name(), String.join(", ", schema.names()))
        + condition(" where ", scan.filter(), schema)
        + condition("; prune by ", Exprs.and(pruneOnly), schema)
        + clause("; dynamic filter ", list(scan.dynamicFilters(), use -> use(use, schema)));
  }

  private static String use(DynamicFilter.Use use, Schema schema) {
    return sql(use.value(), schema)
        + switch (use.filter()) {
          case DynamicFilter.JoinKeys _, DynamicFilter.JoinBounds _ -> " from join";
          case DynamicFilter.Cutoff _ -> " from top-k";
          case DynamicFilter.Extreme(var cutoff) -> cutoff.descending() ? " from max" : " from min";
        };
  }

  private static String projection(Project project) {
    Schema input = input(project);
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 0; i < project.exprs().size(); i++) {
      String value = sql(project.exprs().get(i), input);
      String name = project.names().get(i);
      columns.add(value.equals(name) ? name : value + " AS " + name);
    }
    return columns.toString();
  }

  private static String aggregate(Aggregate aggregate) {
    Schema input = input(aggregate);
    return "Aggregate"
        + clause(" ", list(aggregate.calls(), call -> named(call(call, input), call.result())))
        + clause(" by ", names(aggregate.keys(), input));
  }

  private static String call(AggregateCall call, Schema input) {
    return call.function().key()
        + (call.distinct() ? "(DISTINCT " : "(")
        + (call.args().isEmpty() ? "*" : names(call.args(), input))
        + clause(" ORDER BY ", order(call.order(), input))
        + (call.filter() < 0 ? ")" : ") FILTER (" + input.name(call.filter()) + ")");
  }

  private static String window(Window window) {
    Schema input = input(window);
    return (window.isHashed() ? "Window by hash " : "Window ")
        + list(window.calls(), call -> named(windowCall(call, input), call.result()))
        + clause(" partition by ", names(window.partition(), input))
        + clause(" order by ", order(window.order(), input));
  }

  private static String windowCall(WindowCall call, Schema input) {
    return switch (call) {
      case WindowCall.Aggregated aggregated -> call(aggregated.call(), input);
      case WindowCall.Positional positional ->
          lower(positional.function()) + "(" + names(positional.args(), input) + ")";
    };
  }

  /// The columns that a join's condition reads, each under a name of its own.
  public static Schema columnsOf(Join join) {
    return distinct(join.left().schema().concat(join.right().schema().fields()));
  }

  private static String join(Join join) {
    int width = join.left().schema().size();
    Schema both = columnsOf(join);
    String keys =
        list(
            join.keys(),
            key ->
                both.name(key.left())
                    + (key.nullsEqual() ? " IS NOT DISTINCT FROM " : " = ")
                    + both.name(width + key.right()));
    String withoutKeys = join.bounds().isPresent() ? "IndexJoin " : "NestedLoopJoin ";
    Nearest nearest = join.indexing() == null ? null : join.indexing().nearest();
    return (keys.isEmpty() ? withoutKeys : "HashJoin ")
        + lower(join.type())
        + clause(" on ", keys)
        + condition(" where ", join.condition(), both)
        + (nearest == null ? "" : "; " + nearest(nearest, both));
  }

  public static String nearest(Nearest nearest, Schema columns) {
    return "first %d%s by %s%s"
        .formatted(
            nearest.count(),
            nearest.withTies() ? " with ties" : "",
            sql(nearest.distance(), columns),
            nearest.descending() ? " DESC" : "");
  }

  private static String order(List<SortKey> keys, Schema input) {
    return list(
        keys,
        key -> {
          String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
          return input.name(key.column())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() == key.descending() ? "" : nulls);
        });
  }

  /// Tells columns of one name apart, as `name`, `name#2` and so on.
  private static Schema distinct(Schema schema) {
    Map<String, Integer> counts = new HashMap<>();
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.fields()) {
      int count = counts.merge(field.name(), 1, Integer::sum);
      fields.add(count == 1 ? field : new Field(field.name() + "#" + count, field.type()));
    }
    return new Schema(fields);
  }

  private static Schema input(UnaryNode node) {
    return distinct(node.input().schema());
  }

  private static String named(String value, Field result) {
    return value + " AS " + result.name();
  }

  private static String names(List<Integer> columns, Schema schema) {
    return list(columns, schema::name);
  }

  private static <T> String list(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String condition(String prefix, Expr condition, Schema schema) {
    return condition.equals(Expr.TRUE) ? "" : prefix + sql(condition, schema);
  }

  private static String clause(String prefix, String text) {
    return text.isEmpty() ? "" : prefix + text;
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String sql(Expr expr, Schema schema) {
    return SqlText.of(expr, schema::name);
  }
}
