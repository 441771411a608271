package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Calls;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Analytic;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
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
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Removes the columns that nothing reads, with whatever served only to compute them, and narrows
/// the rows that a join or a sort will store.
public final class Trimming {
  private Trimming() {}

  public static Relation apply(Relation plan) {
    return trim(plan, Relations.gives(plan));
  }

  /// A relation with the same rows, that gives at least those of its columns that are `needed`.
  public static Relation trim(Relation node, BitSet needed) {
    return switch (node) {
      case Read read ->
          new Read(
              read.table(),
              pick(read.positions(), read.outputs(), needed),
              only(read.outputs(), needed));
      case Rows(var outputs, var rows) ->
          new Rows(
              only(outputs, needed), rows.stream().map(row -> pick(row, outputs, needed)).toList());
      case Where where -> node.mapInputs(input -> trim(input, plus(needed, where.conditions())));
      case Keep(var input, var outputs) -> new Keep(trim(input, needed), only(outputs, needed));
      case Compute(var input, var assignments) -> {
        List<Assignment> kept = only(assignments, Assignment::column, needed);
        yield Relations.compute(
            trim(input, plus(needed, kept.stream().map(Assignment::value).toList())), kept);
      }
      case Pair pair -> trimJoin(pair, needed);
      case With with -> trimWith(with, needed);
      case Stored(var store, var sources, var outputs) ->
          new Stored(store, pick(sources, outputs, needed), only(outputs, needed));
      case Recursion recursion -> {
        List<List<Column>> sources = recursion.rounds().sources();
        yield recursion.with(
            trim(recursion.seed(), Relations.numbers(sources.getFirst())),
            trim(recursion.step(), Relations.numbers(sources.getLast())));
      }
      case Group group -> trimGroup(group, needed);
      case Order order -> {
        BitSet read = plus(needed, List.of());
        order.keys().forEach(key -> read.set(key.column()));
        yield node.mapInputs(input -> narrow(input, read));
      }
      case Over over -> trimWindow(over, needed);
      case Concat(var branches, var sources, var outputs) -> {
        List<List<Column>> kept = sources.stream().map(row -> pick(row, outputs, needed)).toList();
        List<Relation> trimmed =
            IntStream.range(0, branches.size())
                .mapToObj(i -> trim(branches.get(i), Relations.numbers(kept.get(i))))
                .toList();
        yield new Concat(trimmed, kept, only(outputs, needed));
      }
      case Flatten flatten -> {
        BitSet read = plus(needed, List.of());
        flatten.columns().forEach(read::set);
        yield node.mapInputs(input -> trim(input, read));
      }
    };
  }

  private static Relation trimWith(With with, BitSet needed) {
    Relation body = trim(with.body(), needed);
    List<Stored> readers = Stores.readers(body, with.store());
    BitSet read = new BitSet();
    readers.forEach(reader -> read.or(Relations.numbers(reader.sources())));
    return readers.isEmpty() ? body : new With(with.store(), narrow(with.definition(), read), body);
  }

  private static Relation trimJoin(Pair pair, BitSet needed) {
    boolean oneForOne =
        pair.mark() != null
            ? !needed.get(pair.mark().column().index())
            : !needed.intersects(Relations.gives(pair.right())) && findsOnePartner(pair);
    if (oneForOne) {
      return trim(pair.left(), needed);
    }
    BitSet read = plus(needed, pair.exprs());
    return pair.mapInputs(input -> narrow(input, read));
  }

  /// Whether the join gives each left row exactly once, as that of an unused sub-query does.
  private static boolean findsOnePartner(Pair pair) {
    if (pair.kind() == JoinKind.INNER) {
      return pair.conditions().isEmpty() && Properties.hasExactlyOneRow(pair.right());
    }
    if (pair.kind() != JoinKind.LEFT || !(pair.right() instanceof Group group)) {
      return false;
    }
    BitSet left = Relations.gives(pair.left());
    BitSet right = Relations.gives(group);
    return pair.conditions().stream()
        .flatMap(condition -> Predicates.equality(condition, left, right).stream())
        .map(Predicates.Equality::right)
        .toList()
        .containsAll(group.keys());
  }

  private static Relation trimGroup(Group group, BitSet needed) {
    List<Measure> kept = only(group.measures(), Measure::column, needed);
    if (kept.isEmpty() && group.keys().isEmpty()) {
      return new Rows(List.of(), List.of(List.of()));
    }
    BitSet read = Relations.numbers(group.keys());
    kept.forEach(measure -> Calls.collect(read, seen -> Calls.remap(measure.call(), seen)));
    Relation input =
        group.input() instanceof Compute ? narrow(group.input(), read) : trim(group.input(), read);
    return new Group(input, group.keys(), kept);
  }

  private static Relation trimWindow(Over over, BitSet needed) {
    List<Analytic> kept = only(over.calls(), Analytic::column, needed);
    if (kept.isEmpty()) {
      return trim(over.input(), needed);
    }
    BitSet read = plus(needed, List.of());
    over.partition().forEach(read::set);
    over.order().forEach(key -> read.set(key.column()));
    kept.forEach(analytic -> Calls.collect(read, seen -> Calls.remap(analytic.call(), seen)));
    return new Over(narrow(over.input(), read), over.partition(), over.order(), kept);
  }

  /// As [#trim], with no other column.
  private static Relation narrow(Relation node, BitSet needed) {
    Relation trimmed = trim(node, needed);
    List<Column> outputs = trimmed.outputs();
    List<Column> kept = only(outputs, needed);
    return kept.size() == outputs.size() ? trimmed : new Keep(trimmed, kept);
  }

  private static BitSet plus(BitSet needed, List<Expr> exprs) {
    BitSet all = Relations.reads(exprs);
    all.or(needed);
    return all;
  }

  private static List<Column> only(List<Column> columns, BitSet needed) {
    return only(columns, column -> column, needed);
  }

  private static <T> List<T> only(List<T> items, Function<T, Column> column, BitSet needed) {
    return items.stream().filter(item -> needed.get(column.apply(item).index())).toList();
  }

  /// The items at the positions of the needed columns.
  private static <T> List<T> pick(List<T> items, List<Column> columns, BitSet needed) {
    return IntStream.range(0, items.size())
        .filter(i -> needed.get(columns.get(i).index()))
        .mapToObj(items::get)
        .toList();
  }
}
