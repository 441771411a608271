package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.storage.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A node of the logical plan.
///
/// Here the index of a [Column] is no position but a number from [Workspace] that is unique in the
/// query, as are the column numbers inside sort keys, aggregate calls and window calls. So a
/// predicate means the same wherever it is moved, and a correlated reference is just a column that
/// none of the node's inputs gives.
public sealed interface Relation {
  /// A table's columns: `outputs[i]` is the column at `positions[i]` of its schema.
  record Read(Table table, List<Integer> positions, List<Column> outputs) implements Relation {}

  /// Constant rows; there may be none.
  record Rows(List<Column> outputs, List<List<Expr.Literal>> rows) implements Relation {}

  /// Keeps the rows for which all conditions are true. Each is evaluated only for the rows that
  /// passed the earlier ones.
  record Where(Relation input, List<Expr> conditions) implements Relation {}

  /// Appends columns. An assignment reads only the input's columns.
  record Compute(Relation input, List<Assignment> assignments) implements Relation {}

  record Assignment(Column column, Expr value) {}

  /// Gives the listed columns alone, in this order. At the root these are the query's result.
  record Keep(Relation input, List<Column> outputs) implements Relation {}

  /// Until it is decorrelated, `right` may read the columns of `left`.
  ///
  /// @param conditions as in [Where], over a pair of rows
  /// @param mark present for [JoinKind#MARK] alone
  record Pair(
      JoinKind kind, Relation left, Relation right, List<Expr> conditions, @Nullable Mark mark)
      implements Relation {
    public Pair(JoinKind kind, Relation left, Relation right, List<Expr> conditions) {
      this(kind, left, right, conditions, null);
    }

    public Pair with(Relation left, Relation right, List<Expr> conditions) {
      return new Pair(kind, left, right, conditions, mark);
    }

    /// Whether all that matters is if `right` has a row. If it has none, `left` must not be run.
    public boolean isGate() {
      return kind == JoinKind.SEMI && conditions.isEmpty();
    }
  }

  enum JoinKind {
    INNER,
    LEFT,
    FULL,
    SEMI,
    ANTI,
    /// Each left row once, with a [Mark].
    MARK;

    public boolean givesRight() {
      return this == INNER || this == LEFT || this == FULL;
    }
  }

  /// The three-valued OR of `test` over a left row's partners: TRUE as a test makes it EXISTS, and
  /// a comparison makes it ANY.
  record Mark(Column column, Expr test) {}

  /// Gives the keys, under their own numbers, and the measures. Without keys it gives one row.
  record Group(Relation input, List<Column> keys, List<Measure> measures) implements Relation {}

  record Measure(Column column, AggregateCall call) {}

  /// ORDER BY, OFFSET and LIMIT; there may be no keys, and `fetch` may be [Sort#ALL].
  record Order(Relation input, List<SortKey> keys, long offset, long fetch) implements Relation {
    public boolean limits() {
      return offset > 0 || fetch != Sort.ALL;
    }

    /// The number of leading rows that it needs, or [Sort#ALL].
    public long end() {
      return fetch < Sort.ALL - offset ? offset + fetch : Sort.ALL;
    }
  }

  /// Appends window functions that share their partitioning and order.
  record Over(Relation input, List<Integer> partition, List<SortKey> order, List<Analytic> calls)
      implements Relation {}

  record Analytic(Column column, WindowCall call) {}

  /// UNION ALL: `outputs[i]` takes `sources[b][i]` from branch `b`.
  record Concat(List<Relation> branches, List<List<Column>> sources, List<Column> outputs)
      implements Relation {}

  /// UNNEST, as [Unnest] defines it.
  record Flatten(
      Relation input,
      List<Integer> columns,
      boolean ordinality,
      boolean outer,
      List<Column> produced)
      implements Relation {}

  /// Gives the rows of `body`, in which each [Stored] of `store` reads those of `definition`.
  ///
  /// It stands only at the top of the query, of a definition, or of an input of a [Recursion].
  record With(Store store, Relation definition, Relation body) implements Relation {}

  /// Rows that a [With] or a [Recursion] above holds: `outputs[i]` is their column `sources[i]`.
  record Stored(Store store, List<Column> sources, List<Column> outputs) implements Relation {}

  /// WITH RECURSIVE, as [Recurse] defines it. It stands within the definition of a [With].
  ///
  /// @param rounds its branches are the seed and the step, and `latest` has its outputs
  record Recursion(Store latest, Concat rounds, boolean distinct, long wanted) implements Relation {
    public Relation seed() {
      return rounds.branches.getFirst();
    }

    public Relation step() {
      return rounds.branches.getLast();
    }

    public Recursion with(Relation seed, Relation step) {
      return new Recursion(
          latest,
          new Concat(List.of(seed, step), rounds.sources, rounds.outputs),
          distinct,
          wanted);
    }
  }

  default List<Column> outputs() {
    return switch (this) {
      case Read _, Rows _, Keep _, Concat _, Stored _ ->
          throw new AssertionError("These list their outputs");
      case With with -> with.body.outputs();
      case Recursion recursion -> recursion.rounds.outputs;
      case Where where -> where.input.outputs();
      case Order order -> order.input.outputs();
      case Compute compute ->
          append(compute.input.outputs(), compute.assignments, Assignment::column);
      case Group group -> append(group.keys, group.measures, Measure::column);
      case Over over -> append(over.input.outputs(), over.calls, Analytic::column);
      case Flatten flatten -> Relations.concat(flatten.input.outputs(), flatten.produced);
      case Pair pair when pair.mark != null ->
          Relations.concat(pair.left.outputs(), List.of(pair.mark.column));
      case Pair pair ->
          pair.kind.givesRight()
              ? Relations.concat(pair.left.outputs(), pair.right.outputs())
              : pair.left.outputs();
    };
  }

  default List<Relation> inputs() {
    return switch (this) {
      case Read _, Rows _, Stored _ -> List.of();
      case With with -> List.of(with.definition, with.body);
      case Recursion recursion -> recursion.rounds.branches;
      case Where where -> List.of(where.input);
      case Compute compute -> List.of(compute.input);
      case Keep keep -> List.of(keep.input);
      case Group group -> List.of(group.input);
      case Order order -> List.of(order.input);
      case Over over -> List.of(over.input);
      case Flatten flatten -> List.of(flatten.input);
      case Pair pair -> List.of(pair.left, pair.right);
      case Concat concat -> concat.branches;
    };
  }

  /// This node over what `rewrite` makes of each of its inputs.
  default Relation mapInputs(UnaryOperator<Relation> rewrite) {
    return switch (this) {
      case Read _, Rows _, Stored _ -> this;
      case With(var store, var definition, var body) ->
          new With(store, rewrite.apply(definition), rewrite.apply(body));
      case Recursion recursion ->
          recursion.with(rewrite.apply(recursion.seed()), rewrite.apply(recursion.step()));
      case Where where -> new Where(rewrite.apply(where.input), where.conditions);
      case Compute compute -> new Compute(rewrite.apply(compute.input), compute.assignments);
      case Keep keep -> new Keep(rewrite.apply(keep.input), keep.outputs);
      case Group group -> new Group(rewrite.apply(group.input), group.keys, group.measures);
      case Order(var input, var keys, long offset, long fetch) ->
          new Order(rewrite.apply(input), keys, offset, fetch);
      case Over over -> new Over(rewrite.apply(over.input), over.partition, over.order, over.calls);
      case Flatten(var input, var columns, boolean ordinality, boolean outer, var produced) ->
          new Flatten(rewrite.apply(input), columns, ordinality, outer, produced);
      case Pair pair ->
          pair.with(rewrite.apply(pair.left), rewrite.apply(pair.right), pair.conditions);
      case Concat(var branches, var sources, var outputs) ->
          new Concat(branches.stream().map(rewrite).toList(), sources, outputs);
    };
  }

  /// The expressions of this node alone.
  default List<Expr> exprs() {
    return switch (this) {
      case Where where -> where.conditions;
      case Compute compute -> compute.assignments.stream().map(Assignment::value).toList();
      case Pair pair when pair.mark != null ->
          Relations.concat(pair.conditions, List.of(pair.mark.test));
      case Pair pair -> pair.conditions;
      case Read _,
          Rows _,
          Keep _,
          Group _,
          Order _,
          Over _,
          Concat _,
          Flatten _,
          With _,
          Stored _,
          Recursion _ ->
          List.of();
    };
  }

  /// This node with its own expressions rewritten.
  ///
  /// @param conditions gets the AND of a filter's or a join's conditions, where only truth matters
  /// @param values gets each other expression
  default Relation mapExprs(UnaryOperator<Expr> conditions, UnaryOperator<Expr> values) {
    return switch (this) {
      case Where(var input, var terms) ->
          Relations.where(input, Exprs.conjuncts(conditions.apply(Exprs.and(terms))));
      case Compute(var input, var assignments) ->
          new Compute(
              input,
              assignments.stream()
                  .map(old -> new Assignment(old.column, values.apply(old.value)))
                  .toList());
      case Pair(var kind, var left, var right, var terms, var mark) ->
          new Pair(
              kind,
              left,
              right,
              Exprs.conjuncts(conditions.apply(Exprs.and(terms))),
              mark == null ? null : new Mark(mark.column, values.apply(mark.test)));
      case Read _,
          Rows _,
          Keep _,
          Group _,
          Order _,
          Over _,
          Concat _,
          Flatten _,
          With _,
          Stored _,
          Recursion _ ->
          this;
    };
  }

  private static <T> List<Column> append(
      List<Column> first, List<T> more, Function<T, Column> column) {
    return Stream.concat(first.stream(), more.stream().map(column)).toList();
  }
}
