package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import java.util.BitSet;
import java.util.List;

/// What is certain about a relation.
public final class Properties {
  private Properties() {}

  /// The columns of outer queries that it reads.
  public static BitSet freeColumns(LogicalNode relation) {
    BitSet read = new BitSet();
    BitSet defined = new BitSet();
    collect(relation, read, defined);
    read.andNot(defined);
    return read;
  }

  public static boolean isVolatile(LogicalNode relation) {
    return relation.contains(LogicalNode::isVolatile);
  }

  /// Whether this node alone could raise an error on rows that it would not otherwise meet.
  public static boolean canFailItself(LogicalNode relation) {
    return switch (relation) {
      case LogicalAggregate aggregate ->
          aggregate.measures().stream()
              .anyMatch(measure -> canFail(measure.function(), measure.args()));
      case LogicalWindow window -> window.calls().stream().anyMatch(Properties::mayFail);
      case LogicalStoreScan stored -> stored.store().canFail();
      default -> !Predicates.allSafe(relation.exprs());
    };
  }

  /// As [#canFailItself], for the node or any below it.
  public static boolean canFail(LogicalNode relation) {
    return relation.contains(Properties::canFailItself);
  }

  /// Whether it reads neither an outer query's row nor a recursion's latest rows, except `own`.
  public static boolean standsAlone(LogicalNode relation, LogicalStore... own) {
    return freeColumns(relation).isEmpty()
        && Stores.readers(relation).stream()
            .map(LogicalStoreScan::store)
            .filter(LogicalStore::perRound)
            .allMatch(List.of(own)::contains);
  }

  public static boolean hasExactlyOneRow(LogicalNode relation) {
    return switch (relation) {
      case LogicalValues rows -> rows.rows().size() == 1;
      case LogicalAggregate aggregate -> aggregate.keys().isEmpty();
      case LogicalProject project -> hasExactlyOneRow(project.input());
      default -> false;
    };
  }

  public static boolean hasAtMostOneRow(LogicalNode relation) {
    return switch (relation) {
      case LogicalSort sort -> sort.fetch() <= 1 || hasAtMostOneRow(sort.input());
      case LogicalFilter filter -> hasAtMostOneRow(filter.input());
      case LogicalProject project -> hasAtMostOneRow(project.input());
      default -> hasExactlyOneRow(relation);
    };
  }

  private static boolean mayFail(Analytic call) {
    return switch (call.function()) {
      case Analytic.Aggregated aggregated -> canFail(aggregated.function(), call.args());
      case Analytic.Positional(var function, boolean _) -> function.canFail();
    };
  }

  private static boolean canFail(AggregateFunction function, List<Variable> args) {
    return function.canFail(args.stream().map(Variable::type).toList());
  }

  private static void collect(LogicalNode relation, BitSet read, BitSet defined) {
    read.or(References.reads(relation.exprs()));
    defined.or(References.numbers(relation.defines()));
    relation.inputs().forEach(input -> collect(input, read, defined));
  }
}
