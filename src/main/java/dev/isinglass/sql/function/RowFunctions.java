package dev.isinglass.sql.function;

import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/// The functions that give rows, in FROM or in a select list. Each unnests a built-in's list.
public final class RowFunctions {
  static final Map<String, DeclaredCallee> LISTS =
      Map.of(
          "generate_series", NestedFunctions.GENERATE_SERIES,
          "regexp_split_to_table", RegexFunctions.REGEXP_SPLIT_TO_ARRAY,
          "string_to_table", TextFunctions.STRING_TO_ARRAY);

  static final List<Declaration> DEFINITIONS =
      List.of(
          NestedFunctions.GENERATE_SERIES.declaration(),
          new Declaration(
              "regexp_split_to_table(text, pattern [, flags])", "The pieces between matches."),
          new Declaration(
              "string_to_table(text, delimiter [, null_text])", "A row for each piece."),
          new Declaration("unnest(list, …)", "A row for each element."));

  private RowFunctions() {}

  /// The call, if this item of FROM is one of them.
  public static @Nullable SqlCall inFrom(SqlNode item) {
    return item.getKind() == SqlKind.COLLECTION_TABLE
            && ((SqlCall) item).operand(0) instanceof SqlCall call
            && LISTS.containsKey(name(call))
        ? call
        : null;
  }

  public static String name(SqlCall call) {
    return call.getOperator().getName().toLowerCase(Locale.ROOT);
  }

  public static Expr list(Block block, SqlCall call) {
    return Calls.of(
        Objects.requireNonNull(LISTS.get(name(call))), block.bindAll(call.getOperandList()));
  }
}
