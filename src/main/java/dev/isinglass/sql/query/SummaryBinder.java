package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Types;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/// Binds SUMMARIZE: one grouping computes every figure of every column, and lists of these are
/// unnested into a row for each column.
final class SummaryBinder {
  private static final List<String> NAMES =
      List.of(
          "column_name",
          "column_type",
          "min",
          "max",
          "approx_unique",
          "avg",
          "std",
          "q25",
          "q50",
          "q75",
          "count",
          "null_percentage");
  private static final Expr NONE = new Expr.Literal(null, DataType.VARCHAR);

  private final Block block;
  private final SqlParserPos place;

  private SummaryBinder(Block block, SqlParserPos place) {
    this.block = block;
    this.place = place;
  }

  static BoundQuery bind(Environment environment, FromClause source, SqlNode at) {
    List<Scope.Entry> columns = source.scope().star();
    // The columns go by their numbers, since their names may repeat.
    List<String> numbers = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
    Scope scope = Scope.of("", numbers, columns.stream().map(Scope.Entry::value).toList());
    Block block = new Block(environment, scope, source.rows().columns(), Block.Clause.SELECT);
    SummaryBinder binder = new SummaryBinder(block, at.getParserPosition());
    List<List<Expr>> rows =
        IntStream.range(0, columns.size())
            .mapToObj(i -> binder.figures(columns.get(i), numbers.get(i)))
            .toList();
    List<Expr> elements = new ArrayList<>();
    for (int i = 0; i < NAMES.size(); i++) {
      int figure = i;
      Expr list = Calls.of(Builtin.MAKE_LIST, rows.stream().map(row -> row.get(figure)).toList());
      elements.add(block.column(new Slot.Element(list), list.type().children().getFirst().type()));
    }
    Pipeline pipeline = new Pipeline(block, source.rows());
    pipeline.group(GroupBy.WHOLE);
    pipeline.elements();
    return new BoundQuery(pipeline.project(elements, NAMES), NAMES);
  }

  private List<Expr> figures(Scope.Entry column, String number) {
    SqlNode value = new SqlIdentifier(number, place);
    Kind kind = column.value().type().kind();
    boolean averages = kind.isNumeric() || Types.isPointInTime(kind);
    Expr rows = aggregate("count", null, SqlIdentifier.star(place));
    List<Expr> figures = new ArrayList<>();
    figures.add(Exprs.text(column.name()));
    figures.add(Exprs.text(column.value().type().toString()));
    figures.add(text("min", value));
    figures.add(text("max", value));
    figures.add(aggregate("count", SqlSelectKeyword.DISTINCT.symbol(place), value));
    figures.add(averages ? text("avg", value) : NONE);
    figures.add(kind.isNumeric() ? text("stddev_samp", value) : NONE);
    for (String fraction : List.of("0.25", "0.5", "0.75")) {
      SqlNode literal = SqlLiteral.createExactNumeric(fraction, place);
      figures.add(averages ? text("percentile_cont", value, literal) : NONE);
    }
    figures.add(rows);
    Expr nulls = Calls.of(Builtin.SUBTRACT, rows, aggregate("count", null, value));
    Expr percentage =
        Calls.of(
            Builtin.DIVIDE,
            Calls.of(Builtin.MULTIPLY, nulls, new Expr.Literal(100.0, DataType.DOUBLE)),
            Calls.of(Builtin.NULLIF, rows, Exprs.number(0)));
    figures.add(Calls.cast(percentage, DataType.decimal(9, 2)));
    return figures;
  }

  private Expr text(String function, SqlNode... args) {
    return Calls.cast(aggregate(function, null, args), DataType.VARCHAR);
  }

  private Expr aggregate(String function, @Nullable SqlLiteral quantifier, SqlNode... args) {
    SqlIdentifier name = new SqlIdentifier(function, place);
    return block.bind(
        new SqlUnresolvedFunction(
                name, null, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION)
            .createCall(quantifier, place, args));
  }
}
