package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.MendedMeasures;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.scope.BoundQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;

/// Builds the nodes of one GROUP BY.
///
/// Grouping sets read their input once: each row is repeated for each set, with NULL in the keys
/// that the set lacks, and grouped by the keys and the set's number.
///
/// @param sets positions in `keys`; the empty set, if there is one, is put last
record GroupingSets(
    Workspace workspace, List<Variable> keys, List<ImmutableBitSet> sets, List<Measure> measures) {
  private static final Set<Kind> SUMMED_SAFELY =
      Set.of(Kind.TINYINT, Kind.SMALLINT, Kind.INTEGER, Kind.REAL, Kind.DOUBLE);

  GroupingSets {
    sets = sets.stream().sorted(Comparator.comparing(ImmutableBitSet::isEmpty)).toList();
  }

  /// Gives the keys, then the measures, then the value of each `GROUPING` call.
  ///
  /// @param groupingCalls the arguments of each, as positions in the keys
  BoundQuery over(LogicalNode input, List<List<Integer>> groupingCalls) {
    ImmutableBitSet finest = ImmutableBitSet.range(keys.size());
    if (sets.equals(List.of(finest))) {
      return finish(group(input, keys, measures), keys, number(0), groupingCalls);
    }
    LogicalNode source = input;
    List<Measure> parts = measures;
    List<Measure> last = measures;
    List<Assignment> means = new ArrayList<>();
    // The finest set's groups are computed anyway, and are fewer to repeat than the rows.
    if (sets.contains(finest) && measures.stream().allMatch(GroupingSets::rollsUp)) {
      List<Measure> first = new ArrayList<>();
      last = new ArrayList<>();
      parts = withoutMeans(means);
      for (Measure measure : parts) {
        Variable partial = workspace.newVariable(measure.column());
        first.add(measure.into(partial));
        last.add(Measure.of(measure.column(), measure.function().rollUp().orElseThrow(), partial));
      }
      source = group(source, keys, first);
    }
    Variable number = workspace.newVariable("grouping_set", DataType.BIGINT);
    LogicalNode numbers =
        new LogicalValues(
            workspace,
            List.of(number),
            IntStream.range(0, sets.size()).mapToObj(i -> List.of(number(i))).toList());
    PlanBuilder repeated =
        new PlanBuilder(new LogicalJoin(JoinKind.INNER, source, numbers, List.of()));
    List<Variable> masked = new ArrayList<>();
    for (Variable key : keys) {
      masked.add(
          repeated.column(
              Predicates.guarded(hasKey(number, masked.size()), key), workspace.field(key).name()));
    }
    List<Variable> all = Exprs.concat(masked, List.of(number));
    LogicalNode groups =
        sets.getLast().isEmpty()
            ? withGrandTotal(repeated.build(), all, parts, last)
            : group(repeated.build(), all, last);
    return finish(LogicalProject.of(groups, means), masked, number, groupingCalls);
  }

  /// The measures, with a sum and a count for each mean. Adds to `means` how to get those back.
  private List<Measure> withoutMeans(List<Assignment> means) {
    List<Measure> parts = new ArrayList<>();
    for (Measure measure : measures) {
      if (measure.function() != GeneralAggregates.AVG) {
        parts.add(measure);
        continue;
      }
      boolean real = measure.args().getFirst().type().kind().isFloat();
      Variable sum = workspace.newVariable("sum", real ? DataType.DOUBLE : DataType.BIGINT);
      Variable count = workspace.newVariable("count", DataType.BIGINT);
      parts.add(measure.as(GeneralAggregates.SUM).into(sum));
      parts.add(measure.as(GeneralAggregates.COUNT).into(count));
      List<Expr> args =
          List.of(Exprs.cast(sum, DataType.DOUBLE), Exprs.cast(count, DataType.DOUBLE));
      means.add(
          new Assignment(measure.column(), new Expr.Call(Builtin.DIVIDE, args, DataType.DOUBLE)));
    }
    return parts;
  }

  /// The empty set gives a row even for no input: the full join supplies it, with a NULL number.
  private LogicalNode withGrandTotal(
      LogicalNode repeated, List<Variable> by, List<Measure> parts, List<Measure> last) {
    MendedMeasures mended = MendedMeasures.of(parts, workspace);
    List<Measure> below =
        IntStream.range(0, last.size())
            .mapToObj(i -> last.get(i).into(mended.measures().get(i).column()))
            .toList();
    Variable total = workspace.newVariable("grand_total", DataType.BIGINT);
    LogicalNode row =
        new LogicalValues(workspace, List.of(total), List.of(List.of(number(sets.size() - 1))));
    Expr isTotal = Exprs.predicate(Builtin.EQUAL, by.getLast(), total);
    return LogicalProject.of(
        new LogicalJoin(JoinKind.FULL, group(repeated, by, below), row, List.of(isTotal)),
        mended.counts());
  }

  private BoundQuery finish(
      LogicalNode groups, List<Variable> shown, Expr number, List<List<Integer>> groupingCalls) {
    PlanBuilder rows = new PlanBuilder(groups);
    List<Variable> columns = new ArrayList<>(shown);
    measures.forEach(measure -> columns.add(measure.column()));
    groupingCalls.forEach(call -> columns.add(rows.column(grouping(call, number), "grouping")));
    return new BoundQuery(rows.build(), columns, List.of());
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

  /// Whether the set of this number has the key at this position.
  private Expr hasKey(Variable number, int key) {
    List<Expr> args = new ArrayList<>(List.of(number));
    IntStream.range(0, sets.size())
        .filter(i -> sets.get(i).get(key))
        .forEach(i -> args.add(number(i)));
    if (args.size() == 1) {
      return Expr.FALSE;
    }
    return args.size() > sets.size()
        ? Expr.TRUE
        : new Expr.Call(Builtin.IN, args, DataType.BOOLEAN);
  }

  /// A mean does where its sum is a float or far from overflowing.
  private static boolean rollsUp(Measure measure) {
    return !measure.distinct()
        && (measure.function() == GeneralAggregates.AVG
            ? SUMMED_SAFELY.contains(measure.args().getFirst().type().kind())
            : measure.function().rollUp().isPresent());
  }

  private static LogicalNode group(LogicalNode rows, List<Variable> keys, List<Measure> measures) {
    return new LogicalAggregate(rows, keys.stream().distinct().toList(), measures);
  }

  private static Expr.Literal number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
