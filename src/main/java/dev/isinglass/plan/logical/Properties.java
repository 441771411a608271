package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation.Analytic;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.WindowCall;
import java.util.BitSet;
import java.util.List;

/// What is certain about a relation.
public final class Properties {
  private Properties() {}

  /// The columns of outer queries that it reads.
  public static BitSet freeColumns(Relation relation) {
    BitSet read = new BitSet();
    BitSet defined = new BitSet();
    collect(relation, read, defined);
    read.andNot(defined);
    return read;
  }

  /// The columns that this node alone brings into being.
  public static List<Column> defines(Relation relation) {
    return switch (relation) {
      case Read _, Rows _, Concat _, Stored _, Recursion _ -> relation.outputs();
      case Compute compute -> compute.assignments().stream().map(Assignment::column).toList();
      case Group group -> group.measures().stream().map(Measure::column).toList();
      case Over over -> over.calls().stream().map(Analytic::column).toList();
      case Flatten flatten -> flatten.produced();
      case Pair pair when pair.mark() != null -> List.of(pair.mark().column());
      case Pair _, Where _, Keep _, Order _, With _ -> List.of();
    };
  }

  public static boolean isVolatile(Relation relation) {
    return Relations.contains(relation, node -> node.exprs().stream().anyMatch(Exprs::isVolatile));
  }

  /// Whether this node alone could raise an error on rows that it would not otherwise meet.
  public static boolean canFailItself(Relation relation) {
    return switch (relation) {
      case Group group ->
          group.measures().stream().anyMatch(measure -> canFail(measure.call(), group.input()));
      case Over over ->
          over.calls().stream().anyMatch(analytic -> canFail(analytic.call(), over.input()));
      case Stored stored -> stored.store().canFail();
      default -> !Predicates.allSafe(relation.exprs());
    };
  }

  /// As [#canFailItself], for the node or any below it.
  public static boolean canFail(Relation relation) {
    return Relations.contains(relation, Properties::canFailItself);
  }

  /// Whether it reads neither an outer query's row nor a recursion's latest rows.
  public static boolean standsAlone(Relation relation) {
    return freeColumns(relation).isEmpty()
        && !Relations.contains(
            relation, node -> node instanceof Stored stored && stored.store().perRound());
  }

  public static boolean hasExactlyOneRow(Relation relation) {
    return switch (relation) {
      case Rows rows -> rows.rows().size() == 1;
      case Group group -> group.keys().isEmpty();
      case Compute compute -> hasExactlyOneRow(compute.input());
      default -> false;
    };
  }

  public static boolean hasAtMostOneRow(Relation relation) {
    return switch (relation) {
      case Order order -> order.fetch() <= 1 || hasAtMostOneRow(order.input());
      case Where where -> hasAtMostOneRow(where.input());
      case Compute compute -> hasAtMostOneRow(compute.input());
      default -> hasExactlyOneRow(relation);
    };
  }

  private static boolean canFail(WindowCall call, Relation input) {
    return switch (call) {
      case WindowCall.Aggregated aggregated -> canFail(aggregated.call(), input);
      case WindowCall.Positional positional ->
          positional.function() == WindowCall.Function.NTILE
              || positional.function() == WindowCall.Function.NTH_VALUE;
    };
  }

  private static boolean canFail(AggregateCall call, Relation input) {
    return call.function()
        .canFail(
            input.outputs().stream()
                .filter(column -> call.args().contains(column.index()))
                .map(Column::type)
                .toList());
  }

  private static void collect(Relation relation, BitSet read, BitSet defined) {
    read.or(Relations.reads(relation.exprs()));
    defined.or(Relations.numbers(defines(relation)));
    relation.inputs().forEach(input -> collect(input, read, defined));
  }
}
