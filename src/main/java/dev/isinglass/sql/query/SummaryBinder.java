package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/// Binds SUMMARIZE: one grouping computes every figure of every column, and lists of these are
/// unnested into a row for each column.
final class SummaryBinder {
  private static final List<String> NAMES =
      List.of(
          "column_name column_type min max approx_unique avg std q25 q50 q75 count null_percentage"
              .split(" "));

  private SummaryBinder() {}

  static FromClause bind(Environment environment, QuerySyntax query) {
    BoundQuery source = QueryBinder.bind(environment, query);
    // The columns go by their numbers, since their names may repeat.
    List<String> numbers =
        IntStream.range(0, source.names().size()).mapToObj(i -> "c" + i).toList();
    Pipeline pipeline =
        new Pipeline(
            environment,
            FromClause.of(
                environment, "", new BoundQuery(source.node(), source.columns(), numbers)),
            Block.Clause.SELECT);
    List<List<Expr>> rows = new ArrayList<>();
    for (String name : source.names()) {
      rows.add(figures(pipeline.block, name, numbers.get(rows.size()), query.at()));
    }
    List<Expr> elements = new ArrayList<>();
    while (elements.size() < NAMES.size()) {
      Expr list =
          Calls.of(Builtin.MAKE_LIST, rows.stream().map(row -> row.get(elements.size())).toList());
      elements.add(pipeline.block.column(new Slot.Element(list), list.type().child(0)));
    }
    pipeline.group(GroupBy.WHOLE);
    pipeline.elements();
    return FromClause.of(environment, "", pipeline.select(elements, NAMES));
  }

  private static List<Expr> figures(Block block, String name, String number, int at) {
    Syntax column = new Syntax.Name(at, List.of(number));
    DataType type = block.bind(column).type();
    boolean averages = type.kind().isNumeric() || Types.isPointInTime(type.kind());
    BiFunction<String, List<Syntax>, Expr> text =
        (function, args) ->
            Calls.cast(block.bind(new Syntax.Call(at, function, args)), DataType.VARCHAR);
    Expr none = new Expr.Literal(null, DataType.VARCHAR);
    Expr rows = block.bind(new Syntax.Call(at, "count", List.of(new Syntax.Star(at))));
    List<Expr> figures = new ArrayList<>(List.of(Exprs.text(name), Exprs.text(type.toString())));
    figures.add(text.apply("min", List.of(column)));
    figures.add(text.apply("max", List.of(column)));
    figures.add(
        block.bind(
            new Syntax.Call(at, "count", List.of(column), true, List.of(), null, null, null)));
    figures.add(averages ? text.apply("avg", List.of(column)) : none);
    figures.add(type.kind().isNumeric() ? text.apply("stddev_samp", List.of(column)) : none);
    for (double fraction : List.of(0.25, 0.5, 0.75)) {
      List<Syntax> args = List.of(column, new Syntax.Constant(at, fraction));
      figures.add(averages ? text.apply("percentile_cont", args) : none);
    }
    figures.add(rows);
    Expr nulls =
        Calls.of(Builtin.SUBTRACT, rows, block.bind(new Syntax.Call(at, "count", List.of(column))));
    Expr share = Calls.of(Builtin.MULTIPLY, nulls, Literals.of(100.0));
    share = Calls.of(Builtin.DIVIDE, share, Calls.of(Builtin.NULLIF, rows, Exprs.number(0)));
    figures.add(Calls.cast(share, DataType.decimal(9, 2)));
    return figures;
  }
}
