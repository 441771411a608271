package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.util.BitSets;

/// Removes the columns that nothing reads, with whatever served only to compute them, and narrows
/// the rows that a join or a sort will store.
public final class Trimming {
  private Trimming() {}

  public static LogicalNode apply(LogicalNode plan) {
    return trim(plan, plan.gives());
  }

  /// The rows without what only other columns need, such as earlier sub-queries, and with no node
  /// that would hide a column which is added below it.
  public static LogicalNode essence(LogicalNode rows, BitSet columns) {
    return trim(rows, columns).rewrite(node -> node instanceof LogicalTrim ? node.input() : node);
  }

  /// A relation with the same rows, that gives at least those of its columns that are `needed`.
  public static LogicalNode trim(LogicalNode node, BitSet needed) {
    Workspace workspace = node.workspace();
    return switch (node) {
      case LogicalScan scan ->
          new LogicalScan(
              workspace,
              scan.table(),
              pick(scan.positions(), scan.outputs(), needed),
              only(scan.outputs(), needed));
      case LogicalValues values ->
          new LogicalValues(
              workspace,
              only(values.outputs(), needed),
              values.rows().stream().map(row -> pick(row, values.outputs(), needed)).toList());
      case LogicalFilter filter ->
          node.mapInputs(input -> trim(input, plus(needed, filter.conditions())));
      case LogicalTrim _ ->
          new LogicalTrim(trim(node.input(), needed), only(node.outputs(), needed));
      case LogicalProject project -> {
        List<Assignment> kept = only(project.assignments(), Assignment::column, needed);
        yield LogicalProject.of(
            trim(node.input(), plus(needed, kept.stream().map(Assignment::value).toList())), kept);
      }
      case LogicalJoin join -> trimJoin(join, needed);
      case LogicalShare share -> trimShare(share, needed);
      case LogicalStoreScan scan ->
          new LogicalStoreScan(
              workspace,
              scan.store(),
              pick(scan.sources(), scan.outputs(), needed),
              only(scan.outputs(), needed));
      case LogicalRecurse recurse ->
          node.withInputs(trimBranches(node, recurse.rounds().sources()));
      case LogicalAggregate aggregate -> trimAggregate(aggregate, needed);
      case LogicalSort sort ->
          node.mapInputs(input -> narrow(input, plus(needed, OrderKey.columns(sort.keys()))));
      case LogicalWindow window -> trimWindow(window, needed);
      case LogicalUnion union -> {
        List<List<Variable>> kept =
            union.sources().stream().map(row -> pick(row, union.outputs(), needed)).toList();
        yield new LogicalUnion(trimBranches(node, kept), kept, only(union.outputs(), needed));
      }
      case LogicalUnnest unnest ->
          node.mapInputs(input -> trim(input, plus(needed, unnest.columns())));
    };
  }

  private static List<LogicalNode> trimBranches(LogicalNode node, List<List<Variable>> sources) {
    List<LogicalNode> branches = new ArrayList<>();
    for (LogicalNode branch : node.inputs()) {
      branches.add(trim(branch, References.numbers(sources.get(branches.size()))));
    }
    return branches;
  }

  private static LogicalNode trimShare(LogicalShare share, BitSet needed) {
    LogicalNode body = trim(share.body(), needed);
    List<LogicalStoreScan> readers =
        Stores.readers(body).stream()
            .filter(reader -> reader.store().equals(share.store()))
            .toList();
    BitSet read = new BitSet();
    readers.forEach(reader -> read.or(References.numbers(reader.sources())));
    return readers.isEmpty()
        ? body
        : new LogicalShare(share.store(), narrow(share.definition(), read), body);
  }

  private static LogicalNode trimJoin(LogicalJoin join, BitSet needed) {
    boolean oneForOne =
        join.mark() != null
            ? !needed.get(join.mark().column().number())
            : !needed.intersects(join.right().gives()) && findsOnePartner(join);
    if (oneForOne) {
      return trim(join.left(), needed);
    }
    BitSet read = plus(needed, join.exprs());
    return join.mapInputs(input -> narrow(input, read));
  }

  /// Whether the join gives each left row exactly once, as that of an unused sub-query does.
  private static boolean findsOnePartner(LogicalJoin join) {
    if (join.kind() == JoinKind.INNER) {
      return join.conditions().isEmpty() && Properties.hasExactlyOneRow(join.right());
    }
    if (join.kind() != JoinKind.LEFT || !(join.right() instanceof LogicalAggregate aggregate)) {
      return false;
    }
    return join.equalities().stream()
        .map(Predicates.Equality::right)
        .toList()
        .containsAll(aggregate.keys());
  }

  private static LogicalNode trimAggregate(LogicalAggregate aggregate, BitSet needed) {
    List<Measure> kept = only(aggregate.measures(), Measure::column, needed);
    if (kept.isEmpty() && aggregate.keys().isEmpty()) {
      return LogicalValues.oneRow(aggregate.workspace());
    }
    BitSet read = References.numbers(aggregate.keys());
    kept.forEach(measure -> read.or(References.numbers(measure.reads())));
    LogicalNode input =
        aggregate.input() instanceof LogicalProject
            ? narrow(aggregate.input(), read)
            : trim(aggregate.input(), read);
    return new LogicalAggregate(input, aggregate.keys(), kept);
  }

  private static LogicalNode trimWindow(LogicalWindow window, BitSet needed) {
    List<Analytic> kept = only(window.calls(), Analytic::column, needed);
    if (kept.isEmpty()) {
      return trim(window.input(), needed);
    }
    BitSet read = plus(needed, Exprs.concat(window.partition(), OrderKey.columns(window.order())));
    kept.forEach(analytic -> read.or(References.reads(analytic.reads())));
    return new LogicalWindow(
        narrow(window.input(), read), window.partition(), window.order(), kept);
  }

  /// As [#trim], with no other column.
  private static LogicalNode narrow(LogicalNode node, BitSet needed) {
    LogicalNode trimmed = trim(node, needed);
    List<Variable> outputs = trimmed.outputs();
    List<Variable> kept = only(outputs, needed);
    return kept.size() == outputs.size() ? trimmed : new LogicalTrim(trimmed, kept);
  }

  private static BitSet plus(BitSet needed, List<? extends Expr> exprs) {
    return BitSets.union(References.reads(exprs), needed);
  }

  private static List<Variable> only(List<Variable> columns, BitSet needed) {
    return only(columns, column -> column, needed);
  }

  private static <T> List<T> only(List<T> items, Function<T, Variable> column, BitSet needed) {
    return items.stream().filter(item -> needed.get(column.apply(item).number())).toList();
  }

  /// The items at the positions of the needed columns.
  private static <T> List<T> pick(List<T> items, List<Variable> columns, BitSet needed) {
    return IntStream.range(0, items.size())
        .filter(i -> needed.get(columns.get(i).number()))
        .mapToObj(items::get)
        .toList();
  }
}
