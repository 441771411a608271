package dev.isinglass.plan.translate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Measures;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.sql.algebra.Aggregates;
import dev.isinglass.sql.algebra.RelTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/// Translates one aggregate node.
///
/// Grouping sets read their input once: each row is repeated for each set, with NULL in the keys
/// that the set lacks, and grouped by the keys and the set's number.
final class Aggregations {
  private final LogicalAggregate aggregate;
  private final Translated input;
  private final Workspace workspace;

  /// The empty set, if there is one, comes last.
  private final List<ImmutableBitSet> sets;

  private final List<Measure> measures = new ArrayList<>();

  /// For each of the node's calls, its value given the column with the set's number.
  private final List<UnaryOperator<Expr>> results = new ArrayList<>();

  Aggregations(LogicalAggregate aggregate, Translated input, Workspace workspace) {
    this.aggregate = aggregate;
    this.input = input;
    this.workspace = workspace;
    this.sets =
        aggregate.getGroupSets().stream()
            .sorted(Comparator.comparing(ImmutableBitSet::isEmpty))
            .toList();
  }

  Translated translate() {
    List<Field> output = RelTypes.schema(aggregate.getRowType()).fields();
    for (var call : aggregate.getAggCallList()) {
      if (call.getAggregation().getKind() == SqlKind.GROUPING) {
        results.add(number -> grouping(call.getArgList(), number));
        continue;
      }
      Field result = output.get(aggregate.getGroupCount() + results.size());
      Column column = workspace.newColumn(result.name(), result.type());
      measures.add(
          new Measure(
              column,
              new AggregateCall(
                  Aggregates.function(call.getAggregation()),
                  Relations.indexes(input.select(call.getArgList())),
                  call.isDistinct(),
                  call.hasFilter() ? input.fields().get(call.filterArg).index() : -1,
                  Translator.sortKeys(call.collation, input.fields()),
                  result)));
      results.add(_ -> column);
    }
    if (sets.equals(List.of(aggregate.getGroupSet()))) {
      List<Column> keys = input.select(aggregate.getGroupSet());
      return finish(group(input.relation(), keys, measures), keys, number(0));
    }
    return translateSets();
  }

  private Translated translateSets() {
    Relation source = input.relation();
    List<Measure> last = measures;
    // The finest set's groups are computed anyway, and are fewer to repeat than the rows.
    if (sets.contains(aggregate.getGroupSet())
        && measures.stream().allMatch(Aggregations::rollsUp)) {
      List<Measure> first = new ArrayList<>();
      last = new ArrayList<>();
      for (Measure measure : measures) {
        Column partial = workspace.newColumn(measure.column());
        first.add(new Measure(partial, measure.call()));
        last.add(new Measure(measure.column(), rolledUp(measure.call(), partial)));
      }
      source = group(source, input.select(aggregate.getGroupSet()), first);
    }
    Column number = workspace.newColumn("grouping_set", DataType.BIGINT);
    Relation numbers =
        new Rows(
            List.of(number),
            IntStream.range(0, sets.size()).mapToObj(i -> List.of(number(i))).toList());
    Builder repeated = new Builder(new Pair(JoinKind.INNER, source, numbers, List.of()), workspace);
    List<Column> keys = new ArrayList<>();
    for (int position : aggregate.getGroupSet()) {
      Column key = input.fields().get(position);
      Expr masked = Predicates.guarded(isIn(number, set -> set.get(position)), key);
      keys.add(repeated.column(masked, workspace.field(key).name()));
    }
    List<Column> allKeys = Relations.concat(keys, List.of(number));
    if (!sets.getLast().isEmpty()) {
      return finish(group(repeated.build(), allKeys, last), keys, number);
    }
    return finish(withGrandTotal(repeated.build(), allKeys, last), keys, number);
  }

  /// The empty set gives a row even for no input: the full join supplies it, with a NULL number.
  private Relation withGrandTotal(Relation repeated, List<Column> keys, List<Measure> last) {
    List<Measure> below = new ArrayList<>();
    List<Assignment> counts = new ArrayList<>();
    for (int i = 0; i < last.size(); i++) {
      Measures.ForOuterJoin mended = Measures.forOuterJoin(List.of(measures.get(i)), workspace);
      below.add(new Measure(mended.measures().getFirst().column(), last.get(i).call()));
      counts.addAll(mended.counts());
    }
    Column total = workspace.newColumn("grand_total", DataType.BIGINT);
    Relation row = new Rows(List.of(total), List.of(List.of(number(sets.size() - 1))));
    Expr isTotal = Exprs.predicate(Builtin.EQUAL, keys.getLast(), total);
    return Relations.compute(
        new Pair(JoinKind.FULL, group(repeated, keys, below), row, List.of(isTotal)), counts);
  }

  private Translated finish(Relation groups, List<Column> keys, Expr number) {
    Builder rows = new Builder(groups, workspace);
    List<Column> fields = new ArrayList<>(keys);
    results.forEach(result -> fields.add(rows.column(result.apply(number), "grouping")));
    return new Translated(rows.build(), fields);
  }

  /// `GROUPING(…)`: a bit for each argument that the set lacks, the first being the highest.
  private Expr grouping(List<Integer> arguments, Expr number) {
    List<Expr> cases = new ArrayList<>();
    for (int i = 0; i < sets.size(); i++) {
      long bits = 0;
      for (int argument : arguments) {
        bits = bits << 1 | (sets.get(i).get(argument) ? 0 : 1);
      }
      if (i < sets.size() - 1) {
        cases.add(Exprs.predicate(Builtin.EQUAL, number, number(i)));
      }
      cases.add(number(bits));
    }
    return cases.size() == 1
        ? cases.getFirst()
        : new Expr.Call(Builtin.CASE, cases, DataType.BIGINT);
  }

  private Expr isIn(Column number, Predicate<ImmutableBitSet> wanted) {
    List<Expr> args = new ArrayList<>(List.of(number));
    IntStream.range(0, sets.size())
        .filter(i -> wanted.test(sets.get(i)))
        .forEach(i -> args.add(number(i)));
    if (args.size() == 1) {
      return Expr.FALSE;
    }
    return args.size() > sets.size()
        ? Expr.TRUE
        : new Expr.Call(Builtin.IN, args, DataType.BOOLEAN);
  }

  private static boolean rollsUp(Measure measure) {
    return !measure.call().distinct() && measure.call().function().rollUp().isPresent();
  }

  private static AggregateCall rolledUp(AggregateCall call, Column partial) {
    AggregateFunction function = call.function().rollUp().orElseThrow();
    return AggregateCall.of(function, List.of(partial.index()), call.result());
  }

  private static Relation group(Relation rows, List<Column> keys, List<Measure> measures) {
    return new Group(rows, keys.stream().distinct().toList(), measures);
  }

  private static Expr.Literal number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
