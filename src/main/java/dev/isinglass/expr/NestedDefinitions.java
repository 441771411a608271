package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.atLeast;
import static dev.isinglass.expr.TypeRule.unchanged;
import static dev.isinglass.expr.TypeRule.uniform;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions of lists, maps and structs, and their signatures.
final class NestedDefinitions {
  private static final TypeRule OF_TWO_LISTS =
      arity(
          2,
          args ->
              Coercion.comparing(args)
                  .filter(type -> type.kind() == Kind.LIST)
                  .map(type -> uniform(args, type, BOOLEAN))
                  .orElse(null));

  private NestedDefinitions() {}

  static Definition of(Builtin function) {
    return switch (function) {
      case FIELD ->
          new Definition("struct.field", "A field.", arity(2, NestedDefinitions::structField));
      case ITEM ->
          new Definition(
              "list[n] or map[key]",
              "An element, from 1, or a key's value; else NULL.",
              arity(2, NestedDefinitions::item));
      case MAKE_LIST -> new Definition("ARRAY[a, …]", "A list.", NestedDefinitions::makeList);
      case MAKE_STRUCT ->
          new Definition("ROW(a, …)", "A struct.", atLeast(1, NestedDefinitions::makeStruct));
      case GENERATE_SERIES ->
          new Definition(
              "generate_series(first, last [, step])",
              "A row for each step.",
              arity(2, 3, GenericRules::series));
      case CARDINALITY ->
          new Definition(
              "cardinality(list or map)",
              "The number of elements or entries.",
              ofList(0, INTEGER).or(ofMap(_ -> INTEGER)));
      case ARRAY_LENGTH ->
          new Definition(
              "array_length(list [, dimension])",
              "The length; with a dimension, NULL if it is 0.",
              ofList(0, INTEGER, BIGINT));
      case ARRAY_POSITION ->
          new Definition(
              "array_position(list, value)", "The first position, or NULL.", search(INTEGER));
      case ARRAY_CONTAINS ->
          new Definition(
              "array_contains|list_contains(list, value)", "Has the value.", search(BOOLEAN));
      case ARRAY_TO_STRING ->
          new Definition(
              "array_to_string(list, separator [, null_text])",
              "Joins the elements as text.",
              ofList(1, VARCHAR, VARCHAR, VARCHAR));
      case MAP_KEYS ->
          new Definition(
              "map_keys(map)", "The list of keys.", ofMap(map -> DataType.list(map.child(0))));
      case MAP_VALUES ->
          new Definition(
              "map_values(map)", "The list of values.", ofMap(map -> DataType.list(map.child(1))));
      case SLICE ->
          new Definition(
              "list[first:last]",
              "The elements between two positions.",
              keepingType(BIGINT, BIGINT));
      case ARRAY_HAS_ALL ->
          new Definition(
              "array_has_all|list_has_all(list, others)",
              "Has all the others; list @> others.",
              OF_TWO_LISTS);
      case ARRAY_HAS_ANY ->
          new Definition(
              "array_has_any|list_has_any(list, others)",
              "Has one of the others; list && others.",
              OF_TWO_LISTS);
      case ARRAY_REMOVE ->
          new Definition(
              "array_remove(list, value)",
              "The list without the value.",
              NestedDefinitions::removal);
      case ARRAY_SORT ->
          new Definition(
              "array_sort|list_sort(list)", "The elements in ascending order.", keepingType());
      case SORT_KEY ->
          new Definition(
              "SORT_KEY(a, descending, nulls_first, …)",
              "A row's place in an order.",
              NestedDefinitions::sortKey);
      default -> throw new IllegalArgumentException(function + " takes no nested values");
    };
  }

  private static @Nullable Signature structField(List<Expr> args) {
    DataType struct = args.getFirst().type();
    return struct.kind() == Kind.STRUCT
            && args.get(1) instanceof Expr.Literal(Long position, DataType _)
            && position >= 0
            && position < struct.children().size()
        ? unchanged(args, struct.child(position.intValue()))
        : null;
  }

  private static @Nullable Signature item(List<Expr> args) {
    DataType type = args.getFirst().type();
    if (type.kind() == Kind.MAP) {
      return Coercion.comparing(List.of(new Expr.Column(0, type.child(0)), args.get(1)))
          .map(key -> Signature.of(type.child(1), DataType.map(key, type.child(1)), key))
          .orElse(null);
    }
    return type.kind() == Kind.LIST ? accepting(args, type.child(0), type, BIGINT) : null;
  }

  private static @Nullable Signature makeList(List<Expr> args) {
    return Coercion.common(args).map(type -> uniform(args, type, DataType.list(type))).orElse(null);
  }

  private static Signature makeStruct(List<Expr> args) {
    return unchanged(
        args,
        DataType.struct(
            IntStream.range(0, args.size())
                .mapToObj(i -> new Field("f" + (i + 1), args.get(i).type()))
                .toList()));
  }

  /// A list, then these parameters, of which all but the first `required` are optional.
  private static TypeRule ofList(int required, DataType result, DataType... rest) {
    return args ->
        args.isEmpty() || args.getFirst().type().kind() != Kind.LIST
            ? null
            : TypeRule.optional(
                    required + 1,
                    result,
                    Stream.concat(Stream.of(args.getFirst().type()), Stream.of(rest))
                        .toArray(DataType[]::new))
                .match(args);
  }

  private static TypeRule ofMap(UnaryOperator<DataType> result) {
    return arity(
        1,
        args ->
            args.getFirst().type().kind() == Kind.MAP
                ? unchanged(args, result.apply(args.getFirst().type()))
                : null);
  }

  /// A list and a value to look for in it.
  private static TypeRule search(DataType result) {
    return arity(
        2,
        args ->
            args.getFirst().type().kind() != Kind.LIST
                ? null
                : Coercion.comparing(
                        List.of(new Expr.Column(0, args.getFirst().type().child(0)), args.get(1)))
                    .map(type -> Signature.of(result, DataType.list(type), type))
                    .orElse(null));
  }

  /// A list and these parameters, which give a list of the same type.
  private static TypeRule keepingType(DataType... rest) {
    return args ->
        args.isEmpty() ? null : ofList(rest.length, args.getFirst().type(), rest).match(args);
  }

  private static @Nullable Signature removal(List<Expr> args) {
    Signature search = search(BOOLEAN).match(args);
    return search == null ? null : new Signature(search.arguments(), search.arguments().getFirst());
  }

  private static @Nullable Signature sortKey(List<Expr> args) {
    DataType[] parameters =
        IntStream.range(0, args.size())
            .mapToObj(i -> i % 3 == 0 ? args.get(i).type() : BOOLEAN)
            .toArray(DataType[]::new);
    return args.isEmpty() || args.size() % 3 != 0
        ? null
        : accepting(args, DataType.VARBINARY, parameters);
  }
}
