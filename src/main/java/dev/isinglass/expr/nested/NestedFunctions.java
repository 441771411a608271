package dev.isinglass.expr.nested;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.boxed;
import static dev.isinglass.expr.function.Implementation.fast;
import static dev.isinglass.expr.function.Implementation.seeingNullsFrom;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Items;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.text.TextEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The functions of lists, maps and structs.
public final class NestedFunctions {
  /// The list of the rows that SQL makes of it.
  public static final BuiltinFunction GENERATE_SERIES =
      function(
              "generate_series(first, last [, step])",
              "A row for each step.",
              arity(2, 3, NestedRules::series))
          .runs(_ -> fast(Series::describe));

  public static final BuiltinFunction GENERATE_SUBSCRIPTS =
      function(
              "generate_subscripts(list [, dimension])",
              "A row for each position.",
              NestedRules.ofList(0, DataType.list(INTEGER), BIGINT))
          .neverFails()
          .runs(call -> boxed(args -> subscripts(call, args)));

  public static final BuiltinFunction CARDINALITY =
      function(
              "cardinality(list or map)",
              "The number of elements or entries.",
              NestedRules.ofList(0, INTEGER).or(NestedRules.ofMap(_ -> INTEGER)))
          .neverFails()
          .runs(_ -> fast(NestedFunctions::count));

  public static final BuiltinFunction ARRAY_POSITION =
      function(
              "array_position(list, value)",
              "The first position, or NULL.",
              NestedRules.search(INTEGER))
          .neverFails()
          .runs(_ -> seeingNullsFrom(1, args -> position(args.items(0), args.orNull(1))));

  /// Here and in [#ARRAY_HAS_ANY] a NULL element matches nothing.
  public static final BuiltinFunction ARRAY_HAS_ALL =
      function(
              "array_has_all|list_has_all(list, others)",
              "Has all the others; list @> others.",
              NestedRules.OF_TWO_LISTS)
          .neverFails()
          .byRow(args -> args.items(1).stream().allMatch(elementOf(args.items(0))));

  public static final BuiltinFunction ARRAY_HAS_ANY =
      function(
              "array_has_any|list_has_any(list, others)",
              "Has one of the others; list && others.",
              NestedRules.OF_TWO_LISTS)
          .neverFails()
          .byRow(args -> args.items(1).stream().anyMatch(elementOf(args.items(0))));

  public static final List<BuiltinFunction> ALL =
      List.of(
          GENERATE_SERIES,
          GENERATE_SUBSCRIPTS,
          CARDINALITY,
          ARRAY_POSITION,
          ARRAY_HAS_ALL,
          ARRAY_HAS_ANY,
          function(
                  "array_length(list [, dimension])",
                  "The length; with a dimension, NULL if it is 0.",
                  NestedRules.ofList(0, INTEGER, BIGINT))
              .neverFails()
              .runs(
                  call ->
                      call.args().size() == 1
                          ? fast(NestedFunctions::count)
                          : boxed(
                              args ->
                                  length(
                                      args.get(0),
                                      call.args().getFirst().type(),
                                      args.integer(1)))),
          function(
                  "array_contains|list_contains(list, value)",
                  "Has the value.",
                  NestedRules.search(BOOLEAN))
              .neverFails()
              .byRow(args -> position(args.items(0), args.get(1)) != null),
          function("array_remove(list, value)", "The list without the value.", NestedRules::removal)
              .neverFails()
              .runs(_ -> seeingNullsFrom(1, NestedFunctions::without)),
          function(
                  "array_sort|list_sort(list)",
                  "The elements in ascending order.",
                  NestedRules.keepingType())
              .neverFails()
              .byRow(args -> args.items(0).stream().sorted(Order::compareBoxed).toList()),
          function(
                  "array_to_string(list, separator [, null_text])",
                  "Joins the elements as text.",
                  NestedRules.ofList(1, VARCHAR, VARCHAR, VARCHAR))
              .runs(
                  call ->
                      seeingNullsFrom(
                          2, args -> join(args, call.args().getFirst().type().child(0)))),
          function(
                  "map_keys(map)",
                  "The list of keys.",
                  NestedRules.ofMap(map -> DataType.list(map.child(0))))
              .neverFails()
              .byRow(args -> parts(args.items(0), 0)),
          function(
                  "map_values(map)",
                  "The list of values.",
                  NestedRules.ofMap(map -> DataType.list(map.child(1))))
              .neverFails()
              .byRow(args -> parts(args.items(0), 1)));

  private NestedFunctions() {}

  /// The operators that build nested values and take them apart.
  public static Implementation operator(Builtin operator, Expr.Call call) {
    return switch (operator) {
      case FIELD -> fast((args, out, size) -> pick(args[0], args[1], 0, out, size));
      case ITEM ->
          call.args().getFirst().type().kind() == Kind.MAP
              ? boxed(args -> lookUp(args.items(0), args.get(1)))
              : fast((args, out, size) -> pick(args[0], args[1], 1, out, size));
      case SLICE -> boxed(args -> slice(args.items(0), args.integer(1), args.integer(2)));
      case MAKE_LIST, MAKE_STRUCT ->
          seeingNullsFrom(
              0,
              args ->
                  IntStream.range(0, args.count())
                      .<@Nullable Object>mapToObj(args::orNull)
                      .toList());
      case CONCATENATE -> seeingNullsFrom(0, NestedFunctions::concatenate);
      case SORT_KEY -> seeingNullsFrom(0, args -> OrderedBytes.key(call, args));
      default -> throw Errors.unexpected(call);
    };
  }

  private static List<?> without(RowArguments args) {
    return args.items(0).stream()
        .filter(item -> Order.compareBoxed(item, args.orNull(1)) != 0)
        .toList();
  }

  private static List<?> parts(List<?> entries, int part) {
    return entries.stream().<@Nullable Object>map(entry -> ((List<?>) entry).get(part)).toList();
  }

  /// Each row's item at a position, or NULL if it has none there.
  ///
  /// @param base the position of the first item
  private static boolean pick(Vector values, Vector positions, int base, Vector out, int size) {
    Buffer at = positions.values();
    out.clear();
    for (int row = 0; row < size; row++) {
      Items items = Items.of(values, row);
      long position = positions.layout() == Layout.INT64 ? at.getLong(row) : at.getInt(row);
      if (position >= base && position - base < items.size()) {
        items.appendTo((int) (position - base), out);
      } else {
        out.appendNull();
      }
    }
    return true;
  }

  private static boolean count(Vector[] args, Vector out, int size) {
    for (int row = 0; row < size; row++) {
      out.values().setInt(row, Items.of(args[0], row).size());
    }
    return true;
  }

  private static List<?> slice(List<?> items, long first, long last) {
    int from = Math.clamp(Math.max(first, 1) - 1, 0, items.size());
    return items.subList(from, Math.clamp(last, from, items.size()));
  }

  private static Predicate<@Nullable Object> elementOf(List<?> items) {
    Set<Object> elements = new TreeSet<>(Order::compareBoxed);
    items.stream().filter(Objects::nonNull).forEach(elements::add);
    return item -> item != null && elements.contains(item);
  }

  private static @Nullable Object lookUp(List<?> entries, Object key) {
    for (Object entry : entries) {
      if (entry instanceof List<?> pair && Order.compareBoxed(pair.getFirst(), key) == 0) {
        return pair.get(1);
      }
    }
    return null;
  }

  /// As in PostgreSQL, a NULL list adds nothing.
  private static @Nullable List<?> concatenate(RowArguments args) {
    List<@Nullable Object> all = null;
    for (int i = 0; i < args.count(); i++) {
      if (args.orNull(i) instanceof List<?> items) {
        all = all == null ? new ArrayList<>() : all;
        HeapUse.checkElements((long) all.size() + items.size());
        all.addAll(items);
      }
    }
    return all;
  }

  private static @Nullable Long length(@Nullable Object value, DataType type, long dimension) {
    if (type.kind() != Kind.LIST
        || dimension < 1
        || !(value instanceof List<?> items)
        || items.isEmpty()) {
      return null;
    }
    return dimension == 1
        ? Long.valueOf(items.size())
        : length(items.getFirst(), type.child(0), dimension - 1);
  }

  private static @Nullable Long position(List<?> items, @Nullable Object sought) {
    for (int i = 0; i < items.size(); i++) {
      if (Order.compareBoxed(items.get(i), sought) == 0) {
        return i + 1L;
      }
    }
    return null;
  }

  private static String join(RowArguments args, DataType element) {
    List<String> pieces = new ArrayList<>();
    for (Object item : args.items(0)) {
      if (item != null) {
        pieces.add(ValueText.of(item, element));
      } else if (args.orNull(2) instanceof String standIn) {
        pieces.add(standIn);
      }
    }
    return TextEdits.join(args.text(1), pieces);
  }

  private static List<Long> subscripts(Expr.Call call, RowArguments args) {
    Long last = length(args.get(0), call.args().getFirst().type(), args.integer(1, 1));
    return LongStream.rangeClosed(1, last == null ? 0 : last).boxed().toList();
  }
}
