package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds built-in functions and aggregates by name, and types and builds their calls.
///
/// Arguments that do not fit raise `VALIDATION`, with the usage and the types that were given.
/// Pass literals as literals where they are known: text takes the type that it meets, a comparison
/// keeps its column bare, and `date_part`, `date_trunc`, `round` and `FIELD` read one.
public final class Signatures {
  private static final Map<Builtin, Definition> BUILTINS =
      table(Builtin.values(), BuiltinDefinitions::of);
  private static final Map<AggregateFunction, Definition> AGGREGATES =
      table(AggregateFunction.values(), AggregateDefinitions::of);
  private static final Map<String, Builtin> BUILTIN_NAMES = byName(BUILTINS);
  private static final Map<String, AggregateFunction> AGGREGATE_NAMES = byName(AGGREGATES);

  private Signatures() {}

  /// The function with this name or alias, in any case.
  public static Optional<Builtin> builtin(String name) {
    return Optional.ofNullable(BUILTIN_NAMES.get(name.toLowerCase(Locale.ROOT)));
  }

  /// The aggregate with this name or alias, in any case.
  public static Optional<AggregateFunction> aggregate(String name) {
    return Optional.ofNullable(AGGREGATE_NAMES.get(name.toLowerCase(Locale.ROOT)));
  }

  public static Definition definition(Builtin function) {
    return Objects.requireNonNull(BUILTINS.get(function));
  }

  public static Definition definition(AggregateFunction function) {
    return Objects.requireNonNull(AGGREGATES.get(function));
  }

  public static Signature resolve(Builtin function, List<Expr> args) {
    return definition(function).resolve(args);
  }

  public static Signature resolve(AggregateFunction function, List<Expr> args) {
    return definition(function).resolve(args);
  }

  /// Arguments of which only the types are known.
  public static List<Expr> ofTypes(List<DataType> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> new Expr.Column(i, types.get(i)))
        .toList();
  }

  /// The coerced call, for any function but the casts, which [Coercion#cast] builds. A negated
  /// number becomes a literal, an `IN` with items that are not literals becomes an `OR`, and
  /// `substring` with a pattern becomes `regexp_substr`.
  public static Expr call(Builtin function, List<Expr> args) {
    if (function == Builtin.DATE_TRUNC && args.size() == 3 && !Exprs.isVolatile(args.get(2))) {
      Expr zone = args.get(2);
      Expr clock =
          call(
              Builtin.AT_TIME_ZONE,
              zone,
              args.get(1).type().kind() == Kind.TIMESTAMP_TZ
                  ? args.get(1)
                  : Coercion.cast(args.get(1), DataType.TIMESTAMP_TZ));
      return call(Builtin.AT_TIME_ZONE, zone, call(function, args.getFirst(), clock));
    }
    if (function == Builtin.SUBSTRING
        && args.size() == 2
        && args.get(1).type().kind() == Kind.VARCHAR) {
      Expr first = new Expr.Literal(1L, DataType.BIGINT);
      return call(
          Builtin.REGEXP_SUBSTR,
          args.get(0),
          args.get(1),
          first,
          first,
          new Expr.Literal("", DataType.VARCHAR),
          first);
    }
    if (function == Builtin.CONCATENATE && args.size() == 2) {
      for (int side = 0; side < 2; side++) {
        if (isElementFor(args.get(side), args.get(1 - side).type())) {
          List<Expr> lists = new ArrayList<>(args);
          lists.set(side, call(Builtin.MAKE_LIST, args.get(side)));
          return call(function, lists);
        }
      }
    }
    List<Expr> given =
        function == Builtin.IN || function == Builtin.BETWEEN ? eachAgainstFirst(args) : args;
    Signature signature = resolve(function, given);
    List<Expr> coerced = new ArrayList<>(signature.coerce(given));
    if (function == Builtin.EXTRACT
        || function == Builtin.DATE_TRUNC
        || function == Builtin.AGE_PART) {
      coerced.set(
          0, new Expr.Literal(GenericRules.field(args.getFirst()).sqlName(), DataType.VARCHAR));
    }
    if (function == Builtin.NEGATE
        && coerced.getFirst() instanceof Expr.Literal(Number number, DataType type)) {
      Object negated = negate(number, type);
      if (negated != null) {
        return new Expr.Literal(negated, type);
      }
    }
    if (function == Builtin.IN
        && !coerced.stream().skip(1).allMatch(item -> item instanceof Expr.Literal)
        && !Exprs.isVolatile(args.getFirst())) {
      return Exprs.or(
          args.stream().skip(1).map(item -> call(Builtin.EQUAL, args.getFirst(), item)).toList());
    }
    return new Expr.Call(function, coerced, signature.result());
  }

  public static Expr call(Builtin function, Expr... args) {
    return call(function, List.of(args));
  }

  /// As in PostgreSQL, a NULL or a literal such as `'{1,2}'` beside a list is another list.
  private static boolean isElementFor(Expr value, DataType list) {
    return list.kind() == Kind.LIST
        && value.type().kind() != Kind.NULL
        && !(value instanceof Expr.Literal(String text, DataType _) && text.strip().startsWith("{"))
        && Types.common(list, value.type()).isEmpty()
        && Types.common(list.child(0), value.type()).isPresent();
  }

  /// Reads each literal as its own comparison would, so that 35.1 is rounded for a REAL even if
  /// another item is too large to be.
  private static List<Expr> eachAgainstFirst(List<Expr> args) {
    return args.stream()
        .map(
            arg ->
                arg instanceof Expr.Literal && !(args.getFirst() instanceof Expr.Literal)
                    ? Coercion.comparing(List.of(args.getFirst(), arg))
                        .map(type -> Coercion.cast(arg, type))
                        .orElse(arg)
                    : arg)
        .toList();
  }

  private static @Nullable Object negate(Number number, DataType type) {
    return switch (number) {
      case Long whole -> whole == ~Types.largest(type) ? null : -whole;
      case BigDecimal decimal -> decimal.negate();
      default -> -number.doubleValue();
    };
  }

  private static <F> Map<F, Definition> table(F[] functions, Function<F, Definition> define) {
    return Stream.of(functions).collect(Collectors.toUnmodifiableMap(function -> function, define));
  }

  private static <F> Map<String, F> byName(Map<F, Definition> table) {
    Map<String, F> names = new HashMap<>();
    table.forEach(
        (function, definition) -> definition.names().forEach(name -> names.put(name, function)));
    return Map.copyOf(names);
  }
}
