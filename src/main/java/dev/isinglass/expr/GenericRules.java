package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.unchanged;
import static dev.isinglass.expr.TypeRule.uniform;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The signatures of the operators, arithmetic aside.
public final class GenericRules {
  private GenericRules() {}

  static @Nullable Signature logical(List<Expr> args) {
    return args.stream().allMatch(arg -> Coercion.accepts(BOOLEAN, arg))
        ? uniform(args, BOOLEAN, BOOLEAN)
        : null;
  }

  static @Nullable Signature comparison(List<Expr> args) {
    return Coercion.comparing(args).map(type -> uniform(args, type, BOOLEAN)).orElse(null);
  }

  static @Nullable Signature nullIf(List<Expr> args) {
    return Coercion.comparing(args).map(type -> uniform(args, type, type)).orElse(null);
  }

  static @Nullable Signature anyOf(List<Expr> args) {
    return Coercion.common(args).map(type -> uniform(args, type, type)).orElse(null);
  }

  static @Nullable Signature choice(List<Expr> args) {
    int last = args.size() - 1;
    List<Expr> results =
        IntStream.rangeClosed(0, last)
            .filter(i -> i % 2 == 1 || i == last)
            .mapToObj(args::get)
            .toList();
    DataType type = Coercion.common(results).orElse(null);
    if (type == null || last % 2 == 1) {
      return null;
    }
    DataType[] parameters = new DataType[args.size()];
    Arrays.setAll(parameters, i -> i % 2 == 1 || i == last ? type : BOOLEAN);
    return accepting(args, type, parameters);
  }

  /// `||` joins lists, binary strings, or text with any flat value.
  static @Nullable Signature concatenation(List<Expr> args) {
    DataType common = Coercion.common(args).orElse(DataType.NULL);
    if (common.kind() == Kind.LIST || common.kind() == Kind.VARBINARY) {
      return uniform(args, common, common);
    }
    boolean text =
        args.stream().anyMatch(arg -> Coercion.accepts(VARCHAR, arg))
            && args.stream().noneMatch(arg -> arg.type().kind().isNested());
    return text ? asText(args) : null;
  }

  static Signature nullTest(List<Expr> args) {
    return unchanged(args, BOOLEAN);
  }

  static @Nullable Signature pattern(List<Expr> args) {
    return TypeRule.optional(2, BOOLEAN, VARCHAR, VARCHAR, VARCHAR).match(args);
  }

  static @Nullable Signature slice(List<Expr> args) {
    DataType list = args.getFirst().type();
    return list.kind() == Kind.LIST
        ? accepting(args, list, list, DataType.BIGINT, DataType.BIGINT)
        : null;
  }

  public static Signature asText(List<Expr> args) {
    return uniform(args, VARCHAR, VARCHAR);
  }

  static @Nullable Signature structField(List<Expr> args) {
    DataType struct = args.getFirst().type();
    return struct.kind() == Kind.STRUCT
            && args.get(1) instanceof Expr.Literal(Long position, DataType _)
            && position >= 0
            && position < struct.children().size()
        ? unchanged(args, struct.child(position.intValue()))
        : null;
  }

  static @Nullable Signature item(List<Expr> args) {
    DataType type = args.getFirst().type();
    if (type.kind() == Kind.MAP) {
      return Coercion.comparing(List.of(new Expr.Column(0, type.child(0)), args.get(1)))
          .map(key -> Signature.of(type.child(1), DataType.map(key, type.child(1)), key))
          .orElse(null);
    }
    return type.kind() == Kind.LIST ? accepting(args, type.child(0), type, DataType.BIGINT) : null;
  }

  static @Nullable Signature makeList(List<Expr> args) {
    return Coercion.common(args).map(type -> uniform(args, type, DataType.list(type))).orElse(null);
  }

  static Signature makeStruct(List<Expr> args) {
    return unchanged(
        args,
        DataType.struct(
            IntStream.range(0, args.size())
                .mapToObj(i -> new Field("f" + (i + 1), args.get(i).type()))
                .toList()));
  }

  static @Nullable Signature sortKey(List<Expr> args) {
    DataType[] parameters =
        IntStream.range(0, args.size())
            .mapToObj(i -> i % 3 == 0 ? args.get(i).type() : BOOLEAN)
            .toArray(DataType[]::new);
    return args.isEmpty() || args.size() % 3 != 0
        ? null
        : accepting(args, DataType.VARBINARY, parameters);
  }
}
