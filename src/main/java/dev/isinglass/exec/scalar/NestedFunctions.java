package dev.isinglass.exec.scalar;

import static dev.isinglass.exec.scalar.Implementation.boxed;
import static dev.isinglass.exec.scalar.Implementation.seeingNullsFrom;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Order;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions of lists, maps and structs.
final class NestedFunctions {
  private NestedFunctions() {}

  static Implementation of(Expr.Call call) {
    DataType first = call.args().isEmpty() ? DataType.NULL : call.args().getFirst().type();
    return switch (call.function()) {
      case FIELD -> boxed(args -> args.items(0).get((int) args.integer(1)));
      case ITEM ->
          boxed(
              first.kind() == Kind.MAP
                  ? args -> lookUp(args.items(0), args.get(1))
                  : args -> element(args.items(0), args.integer(1)));
      case MAKE_LIST, MAKE_STRUCT ->
          seeingNullsFrom(
              0,
              args ->
                  IntStream.range(0, args.count())
                      .<@Nullable Object>mapToObj(args::orNull)
                      .toList());
      case CONCATENATE -> seeingNullsFrom(0, NestedFunctions::concatenate);
      case CARDINALITY -> boxed(args -> (long) args.items(0).size());
      case ARRAY_LENGTH ->
          boxed(
              args ->
                  args.count() == 1
                      ? (Long) (long) args.items(0).size()
                      : length(args.get(0), first, args.integer(1)));
      case ARRAY_POSITION -> seeingNullsFrom(1, args -> position(args.items(0), args.orNull(1)));
      case ARRAY_CONTAINS -> boxed(args -> position(args.items(0), args.get(1)) != null);
      case SLICE -> boxed(args -> slice(args.items(0), args.integer(1), args.integer(2)));
      case ARRAY_HAS_ALL ->
          boxed(args -> args.items(1).stream().allMatch(elementOf(args.items(0))));
      case ARRAY_HAS_ANY ->
          boxed(args -> args.items(1).stream().anyMatch(elementOf(args.items(0))));
      case ARRAY_REMOVE ->
          seeingNullsFrom(
              1,
              args ->
                  args.items(0).stream()
                      .filter(item -> Order.compareBoxed(item, args.orNull(1)) != 0)
                      .toList());
      case ARRAY_SORT -> boxed(args -> args.items(0).stream().sorted(Order::compareBoxed).toList());
      case ARRAY_TO_STRING -> seeingNullsFrom(2, args -> join(args, first.child(0)));
      case MAP_KEYS, MAP_VALUES -> {
        int part = call.function() == Builtin.MAP_KEYS ? 0 : 1;
        yield boxed(
            args ->
                args.items(0).stream()
                    .<@Nullable Object>map(entry -> ((List<?>) entry).get(part))
                    .toList());
      }
      default -> throw Errors.unexpected(call);
    };
  }

  private static @Nullable Object element(List<?> items, long position) {
    return position >= 1 && position <= items.size() ? items.get((int) position - 1) : null;
  }

  /// A copy, since a view would keep the whole list on the heap.
  private static List<?> slice(List<?> items, long first, long last) {
    int from = Math.clamp(Math.max(first, 1) - 1, 0, items.size());
    return new ArrayList<>(items.subList(from, Math.clamp(last, from, items.size())));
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
  private static @Nullable List<?> concatenate(Arguments args) {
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

  private static String join(Arguments args, DataType element) {
    List<String> pieces = new ArrayList<>();
    for (Object item : args.items(0)) {
      if (item != null) {
        pieces.add(ValueText.of(item, element));
      } else if (args.orNull(2) instanceof String standIn) {
        pieces.add(standIn);
      }
    }
    return TextFunctions.join(args.text(1), pieces);
  }
}
