package dev.isinglass.expr.nested;

import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.unchanged;
import static dev.isinglass.expr.TypeRule.uniform;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The signatures of the functions of lists and maps.
final class NestedRules {
  static final TypeRule OF_TWO_LISTS =
      arity(
          2,
          args ->
              Coercion.comparing(args)
                  .filter(type -> type.kind() == Kind.LIST)
                  .map(type -> uniform(args, type, BOOLEAN))
                  .orElse(null));

  private NestedRules() {}

  /// A list, then these parameters, of which all but the first `required` are optional.
  static TypeRule ofList(int required, DataType result, DataType... rest) {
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

  static TypeRule ofMap(UnaryOperator<DataType> result) {
    return arity(
        1,
        args ->
            args.getFirst().type().kind() == Kind.MAP
                ? unchanged(args, result.apply(args.getFirst().type()))
                : null);
  }

  /// A list and a value to look for in it.
  static TypeRule search(DataType result) {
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
  static TypeRule keepingType(DataType... rest) {
    return args ->
        args.isEmpty() ? null : ofList(rest.length, args.getFirst().type(), rest).match(args);
  }

  static @Nullable Signature removal(List<Expr> args) {
    Signature search = search(BOOLEAN).match(args);
    return search == null ? null : new Signature(search.arguments(), search.arguments().getFirst());
  }

  /// Integers or decimals, or times with an interval for a step.
  static @Nullable Signature series(List<Expr> args) {
    DataType number = Coercion.common(args).orElse(VARCHAR);
    if (number.kind().isInteger() || number.kind() == Kind.DECIMAL) {
      return uniform(args, number, DataType.list(number));
    }
    DataType time =
        Coercion.common(args.subList(0, 2))
            .filter(type -> type.kind().isTimestamp())
            .orElse(DataType.TIMESTAMP);
    Expr step = args.getLast();
    boolean months =
        step.type().kind() == Kind.INTERVAL_MONTHS
            || (step instanceof Expr.Literal(String text, DataType from)
                && Casts.tryConvert(text, from, DataType.INTERVAL_MONTHS) != null);
    DataType interval =
        months ? DataType.INTERVAL_MONTHS : Types.timed(Kind.INTERVAL, time.precision());
    return TypeRule.fixed(DataType.list(time), time, time, interval).match(args);
  }
}
