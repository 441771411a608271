package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Formats;
import dev.isinglass.storage.format.DuckDbOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/// Binds the functions that give rows. [Tables] keeps the paths of `read_parquet` and its kin
/// inside the data folder.
public final class TableFunctions {
  static final Map<String, String> FORMATS = Formats.byFunction();

  /// These give rows in a select list too. Each unnests a built-in's list.
  static final Map<String, DeclaredCallee> LISTS =
      Map.of(
          "generate_series", NestedFunctions.GENERATE_SERIES,
          "generate_subscripts", NestedFunctions.GENERATE_SUBSCRIPTS,
          "regexp_split_to_table", RegexFunctions.REGEXP_SPLIT_TO_ARRAY,
          "string_to_table", TextFunctions.STRING_TO_ARRAY);

  static final List<Declaration> DEFINITIONS =
      List.of(
          NestedFunctions.GENERATE_SERIES.declaration(),
          NestedFunctions.GENERATE_SUBSCRIPTS.declaration(),
          new Declaration(
              "regexp_split_to_table(text, pattern [, flags])", "The pieces between matches."),
          new Declaration(
              "string_to_table(text, delimiter [, null_text])", "A row for each piece."),
          new Declaration("unnest(list, …)", "A row for each element."));

  private TableFunctions() {}

  public static Table read(Environment environment, Syntax.Call call) {
    String name = call.name();
    String format = FORMATS.get(name);
    if (format == null) {
      throw environment.invalid(
          call, "Unknown table function " + name + Suggestions.didYouMean(name, FORMATS.keySet()));
    }
    if (call.args().isEmpty()) {
      throw environment.invalid(call, name + " needs a path, a glob or a list of them");
    }
    Block block = new Block(environment, Scope.EMPTY, Clause.FROM);
    List<String> globs = constants(block, call.args().getFirst());
    Map<String, String> options = new LinkedHashMap<>();
    for (Syntax option : call.args().subList(1, call.args().size())) {
      if (!(option instanceof Syntax.Operation pair
          && pair.is("=>", "=", "==")
          && pair.operand(0) instanceof Syntax.Name key
          && key.isSimple())) {
        throw environment.invalid(option, "An option is written as name => value");
      }
      String value = String.join(",", constants(block, pair.operand(1)));
      if (options.put(key.text().toLowerCase(Locale.ROOT), value) != null) {
        throw environment.invalid(option, "The option " + key.text() + " is given twice");
      }
    }
    return environment.tables().read(format, globs, DuckDbOptions.without(name, options));
  }

  /// A constant or a list of them, as text.
  private static List<String> constants(Block block, Syntax node) {
    Expr value = block.bind(node);
    List<String> texts = new ArrayList<>();
    for (Expr item : Exprs.isCall(value, Builtin.MAKE_LIST) ? value.args() : List.of(value)) {
      if (!(item instanceof Expr.Literal
          && Coercion.cast(item, DataType.VARCHAR)
              instanceof Expr.Literal(String text, DataType _))) {
        throw block.environment.invalid(node, "Expected a literal, a parameter or a list of them");
      }
      texts.add(text);
    }
    if (texts.isEmpty()) {
      throw block.environment.invalid(node, "This list is empty");
    }
    return texts;
  }

  /// Whether this item of FROM is UNNEST or one of the [#LISTS].
  public static boolean unnests(Syntax item) {
    return item instanceof Syntax.Call call
        && (call.name().equals("unnest") || LISTS.containsKey(call.name()));
  }

  public static Expr list(Block block, Syntax.Call call) {
    return Calls.of(Objects.requireNonNull(LISTS.get(call.name())), block.bindAll(call.args()));
  }
}
