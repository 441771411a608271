package dev.isinglass.postgres.catalog;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.json.JsonValues;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.view.StateTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions of `pg_catalog` that depend on nothing but their arguments.
final class PureFunctions {
  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  static final List<BuiltinFunction> ALL =
      List.of(
          function("format_type(type, modifier)", "A type's name.", fixed(VARCHAR, BIGINT, BIGINT))
              .neverFails()
              .runs(_ -> Implementation.seeingNullsFrom(1, PureFunctions::formatType)),
          function("quote_ident(text)", "As a name.", fixed(VARCHAR, VARCHAR))
              .neverFails()
              .byRow(args -> Identifiers.quote(args.text(0))),
          function("quote_literal(text)", "As a string.", fixed(VARCHAR, VARCHAR))
              .neverFails()
              .byRow(args -> ValueText.quote(args.text(0))),
          function("parse_ident(text)", "A name's parts.", fixed(DataType.list(VARCHAR), VARCHAR))
              .byRow(args -> Identifiers.parse(args.text(0))),
          function("pg_size_pretty(bytes)", "A size with its unit.", fixed(VARCHAR, BIGINT))
              .neverFails()
              .byRow(args -> size(args.integer(0))),
          function("json_build_object(key, value, …)", "JSON text.", PureFunctions::pairs)
              .runs(call -> Implementation.seeingNullsFrom(0, args -> jsonObject(call, args))),
          function("_pg_expandarray(list)", "Each element and its place.", PureFunctions::expanded)
              .neverFails()
              .byRow(args -> withPlaces(args.items(0))));

  private PureFunctions() {}

  private static String formatType(RowArguments args) {
    long modifier = args.orNull(1) == null ? -1 : args.integer(1);
    return PgType.format(args.integer(0), modifier).orElse(args.integer(0) == 0 ? "-" : "???");
  }

  /// In the smallest unit that needs fewer than 10,240.
  private static String size(long bytes) {
    double size = (double) bytes;
    int unit = 0;
    for (; Math.abs(Math.round(size)) >= 10_240 && unit < SIZE_UNITS.size() - 1; unit++) {
      size /= 1024;
    }
    return Math.round(size) + " " + SIZE_UNITS.get(unit);
  }

  private static @Nullable Signature pairs(List<Expr> args) {
    return args.size() % 2 == 0 ? TypeRule.unchanged(args, VARCHAR) : null;
  }

  private static String jsonObject(Expr.Call call, RowArguments args) {
    List<Field> fields = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int key = 0; key < args.count(); key += 2) {
      if (args.orNull(key) == null) {
        throw new IsinglassException(ErrorCode.BAD_VALUE, "A key of a JSON object cannot be NULL");
      }
      String name = ValueText.of(args.get(key), call.args().get(key).type());
      fields.add(new Field(name, call.args().get(key + 1).type()));
      values.add(args.orNull(key + 1));
    }
    try {
      return JsonValues.text(DataType.struct(fields), values);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static @Nullable Signature expanded(List<Expr> args) {
    if (args.size() != 1 || args.getFirst().type().kind() != Kind.LIST) {
      return null;
    }
    List<Field> fields =
        List.of(new Field("x", args.getFirst().type().child(0)), new Field("n", DataType.INTEGER));
    return TypeRule.unchanged(args, DataType.list(DataType.struct(fields)));
  }

  private static List<List<@Nullable Object>> withPlaces(List<?> items) {
    return IntStream.range(0, items.size())
        .mapToObj(index -> StateTable.row(items.get(index), index + 1L))
        .toList();
  }
}
