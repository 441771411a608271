package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.storage.Draws;
import dev.isinglass.storage.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/// Binds TABLESAMPLE. Each row draws a value, and a filter or a top-k keeps the lowest draws.
///
/// A stored table's rows draw by their places in its files. Any other rows come in no fixed order,
/// so under a seed they draw by their values.
record SampleBinder(Pipeline source, FromSyntax.Sample sample) {
  /// Rows, and for each a value that is spread evenly.
  ///
  /// @param below gives the value under which a share of the draws lie
  private record Drawn(LogicalNode rows, Variable draw, DoubleFunction<Expr> below) {}

  FromClause bind() {
    Environment environment = source.block.environment;
    Syntax sizeNode = sample.size();
    Expr.Literal size = source.block.constant(sizeNode, "A sample's size");
    Syntax given = sample.seed();
    Long seed =
        given == null
            ? null
            : Double.doubleToLongBits(number(given, source.block.constant(given, "A seed")));
    Drawn drawn = draw(seed, sample.method().equals("SYSTEM"));
    LogicalNode kept;
    if (sample.method().equals("RESERVOIR")) {
      long rows = (Long) Objects.requireNonNull(source.block.count(sizeNode, size).value());
      kept = new LogicalSort(drawn.rows, List.of(new OrderKey(drawn.draw, false, false)), 0, rows);
    } else {
      double percentage = number(sizeNode, size);
      if (!(percentage >= 0 && percentage <= 100)) {
        throw environment.invalid(sizeNode, "A sample's percentage must be from 0 to 100");
      }
      Expr isLow = Exprs.predicate(Builtin.LESS, drawn.draw, drawn.below.apply(percentage / 100));
      kept = percentage == 100 ? drawn.rows : LogicalFilter.of(drawn.rows, List.of(isLow));
    }
    return new FromClause(kept, source.block.scope);
  }

  private Drawn draw(@Nullable Long seed, boolean byRuns) {
    Workspace workspace = source.block.environment.workspace();
    LogicalNode node = source.node();
    DoubleFunction<Expr> share = it -> new Expr.Literal(it, DataType.DOUBLE);
    LogicalNode stored = node;
    while (stored instanceof LogicalProject copies
        && copies.input().outputs().containsAll(copies.exprs())) {
      stored = copies.input();
    }
    if (stored instanceof LogicalScan scan) {
      Draws draws = new Draws(seed == null ? workspace.probes().nextSeed() : seed, byRuns);
      Optional<Table> table = scan.table().with(draws);
      if (table.isPresent()) {
        Variable draw = workspace.newVariable(Draws.COLUMN.name(), Draws.COLUMN.type());
        List<Integer> positions = new ArrayList<>(scan.positions());
        positions.add(scan.table().schema().size());
        List<Variable> outputs = Exprs.concat(scan.outputs(), List.of(draw));
        LogicalNode drawing = new LogicalScan(workspace, table.get(), positions, outputs);
        return new Drawn(node.rewrite(part -> part.equals(scan) ? drawing : part), draw, share);
      }
    }
    PlanBuilder rows = new PlanBuilder(node);
    if (seed == null) {
      source.block.environment.expansion().countVolatileCall();
      Variable draw = rows.column(builtIn("random"), "draw");
      return new Drawn(rows.build(), draw, share);
    }
    List<Expr> values = source.block.scope.star().stream().map(Scope.Entry::value).toList();
    Variable row = rows.column(digest(values), "row");
    Variable copy = rows.rowNumber(List.of(row), List.of());
    Variable draw = rows.column(digest(List.of(Exprs.number(seed), row, copy)), "draw");
    return new Drawn(
        rows.build(), draw, it -> Exprs.text("%015x".formatted((long) Math.scalb(it, 60))));
  }

  /// A hash in hexadecimal, whose digits are spread evenly.
  private static Expr digest(List<Expr> values) {
    return builtIn(
        "md5", Ordered.place(values.stream().map(it -> new Ordered(it, false, false)).toList()));
  }

  private static Expr builtIn(String name, Expr... args) {
    return Calls.of(FunctionCatalog.function(name).orElseThrow(), args);
  }

  private double number(Syntax at, Expr.Literal literal) {
    if (ParameterTypes.standsIn(literal, DataType.DOUBLE)) {
      return 1;
    }
    Object value = literal.value();
    if (value == null || !Coercion.accepts(DataType.DOUBLE, literal)) {
      throw source.block.environment.invalid(at, "TABLESAMPLE needs a number here");
    }
    return (Double) Casts.convert(value, literal.type(), DataType.DOUBLE);
  }
}
