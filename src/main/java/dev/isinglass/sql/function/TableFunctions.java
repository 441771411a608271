package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.parser.Suggestions;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Formats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/// Reads the arguments of `read_parquet` and its kin. [Tables] keeps the paths
/// inside the data folder.
public final class TableFunctions {
  static final Map<String, String> FORMATS = Formats.byFunction();

  private TableFunctions() {}

  public static Table read(Environment environment, SqlCall call) {
    String name = call.getOperator().getName();
    String format = FORMATS.get(name.toLowerCase(Locale.ROOT));
    if (format == null) {
      throw environment.invalid(
          call, "Unknown table function " + name + Suggestions.didYouMean(name, FORMATS.keySet()));
    }
    if (call.operandCount() == 0) {
      throw environment.invalid(call, name + " needs a path, a glob or a list of them");
    }
    Block block = new Block(environment, FromClause.oneRow(environment), Clause.FROM);
    List<String> globs = constants(block, call.operand(0));
    Map<String, String> options = new LinkedHashMap<>();
    for (SqlNode option : call.getOperandList().subList(1, call.operandCount())) {
      // Calcite puts the name of `name => value` second.
      int side = option.getKind() == SqlKind.ARGUMENT_ASSIGNMENT ? 1 : 0;
      if ((side == 0 && option.getKind() != SqlKind.EQUALS)
          || !(((SqlCall) option).operand(side) instanceof SqlIdentifier key && key.isSimple())) {
        throw environment.invalid(option, "An option is written as name => value");
      }
      String value = String.join(",", constants(block, ((SqlCall) option).operand(1 - side)));
      if (options.put(key.getSimple().toLowerCase(Locale.ROOT), value) != null) {
        throw environment.invalid(option, "The option " + key.getSimple() + " is given twice");
      }
    }
    return environment
        .tables()
        .read(format, globs, DuckDbOptions.without(name.toLowerCase(Locale.ROOT), options));
  }

  /// A constant or a list of them, as text.
  private static List<String> constants(Block block, SqlNode node) {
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
}
