package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalJoin.Marker;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Turns expressions of a [Block] into those of one node, over variables. Each sub-query in them is
/// joined to the node's input, and leaves a variable in its place.
final class Evaluation {
  private final Block block;
  private final Workspace workspace;

  private final Function<Expr, @Nullable Variable> known;
  private final Function<BitSet, PlanBuilder> rowsFor;

  /// The terms of a join's condition that stand before the one being evaluated.
  private final List<Expr> earlierTerms = new ArrayList<>();

  private boolean inJoin;

  /// For one node.
  ///
  /// @param known gives what the input has computed already; null for anything else
  /// @param rowsFor the input to which to join a sub-query that reads the given variables
  Evaluation(
      Block block,
      Function<Expr, @Nullable Variable> known,
      Function<BitSet, PlanBuilder> rowsFor) {
    this.block = block;
    this.workspace = block.environment.workspace();

    this.known = known;
    this.rowsFor = rowsFor;
  }

  List<Expr> values(List<Expr> exprs) {
    return exprs.stream().map(expr -> resolve(outline(expr), List.of())).toList();
  }

  /// The conditions of a join that is not an inner one.
  List<Expr> joinCondition(Expr condition) {
    inJoin = true;
    for (Expr conjunct : Exprs.conjuncts(outline(condition))) {
      earlierTerms.add(resolve(conjunct, List.of()));
    }
    return Exprs.conjuncts(Exprs.and(earlierTerms));
  }

  /// Filters `rows`. The harmless conditions come first, so that sub-queries see few rows.
  void filter(Expr condition, PlanBuilder rows) {
    List<Expr> harmless = new ArrayList<>();
    List<Runnable> rest = new ArrayList<>();
    BitSet own = rows.build().gives();
    boolean afterFallibleKey = false;
    for (Expr plain : Exprs.conjuncts(outline(condition))) {
      if (hasSubQuery(plain)) {
        rest.add(() -> filterBySubQuery(plain, rows));
        continue;
      }
      boolean equality = Exprs.isCall(plain, Builtin.EQUAL);
      // Ahead of an equality that can fail, `a.t < b.t` would keep it from being a join's key.
      boolean keepsPlace = afterFallibleKey && !equality && References.within(plain, own);
      if (Predicates.isSafe(plain) && !keepsPlace) {
        harmless.addAll(Exprs.conjuncts(plain));
      } else {
        afterFallibleKey |= equality;
        rest.add(() -> keep(plain, rows));
      }
    }
    rows.add(input -> LogicalFilter.of(input, harmless));
    rest.forEach(Runnable::run);
  }

  private static void keep(Expr condition, PlanBuilder rows) {
    rows.add(input -> LogicalFilter.of(input, Exprs.conjuncts(condition)));
  }

  private void filterBySubQuery(Expr conjunct, PlanBuilder rows) {
    if (block.slot(conjunct) instanceof Slot.Subquery query && query.kind() != Slot.Use.VALUE) {
      keepIfFound(JoinKind.SEMI, query, rows);
    } else if (Exprs.isCall(conjunct, Builtin.NOT)
        && block.slot(conjunct.args().getFirst()) instanceof Slot.Subquery query
        && query.kind() == Slot.Use.EXISTS) {
      keepIfFound(JoinKind.ANTI, query, rows);
    } else {
      keep(resolve(conjunct, List.of()), rows);
    }
  }

  private void keepIfFound(JoinKind kind, Slot.Subquery query, PlanBuilder rows) {
    BoundQuery inner = block.instantiate(query, known);
    List<Expr> operands = operands(query, List.of());
    List<Expr> test = Exprs.conjuncts(test(query, operands, inner, rows));
    rows.add(input -> new LogicalJoin(kind, input, searched(query, inner), test));
  }

  /// The expression over variables, in which only sub-queries are still columns of the block.
  private Expr outline(Expr expr) {
    if (expr instanceof Expr.Literal) {
      return expr;
    }
    Variable computed = known.apply(expr);
    if (computed != null) {
      return computed;
    }
    if (expr instanceof Variable column && block.input(column) != null) {
      throw block.ungrouped(column);
    }
    if (!(expr instanceof Expr.Column column)) {
      List<Expr> args = new ArrayList<>();
      for (Expr arg : expr.args()) {
        args.add(outline(arg));
      }
      return expr.withArgs(args);
    }
    return switch (Objects.requireNonNull(block.slot(column))) {
      case Slot.Subquery _ -> column;
      case Slot.Once _ ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED,
              "A join condition cannot use one volatile value twice; compute it in a sub-query");

      case Slot.Aggregated _, Slot.GroupingBits _, Slot.Windowed _, Slot.Element _ ->
          throw new IsinglassException(
              ErrorCode.VALIDATION,
              "An alias here stands for an aggregate, a window function or unnest, which is computed later");
    };
  }

  private static boolean hasSubQuery(Expr outline) {
    return Exprs.contains(outline, Expr.Column.class::isInstance);
  }

  /// Joins the outline's sub-queries.
  ///
  /// @param guards what is true for the rows that evaluate it at all
  private Expr resolve(Expr outline, List<Expr> guards) {
    if (!hasSubQuery(outline)) {
      return outline;
    }
    if (block.slot(outline) instanceof Slot.Subquery query) {
      return query.kind() == Slot.Use.VALUE
          ? scalar(query, withItsGuards(guards))
          : mark(query, guards);
    }
    List<Expr> args = new ArrayList<>();
    for (Expr arg : outline.args()) {
      List<Expr> own = guardsAfter(outline, args);
      if (inJoin && (Exprs.isCall(outline, Builtin.AND) || Exprs.isCall(outline, Builtin.OR))) {
        // As guards these would tie a sub-query to both sides, and so run it for each pair.
        earlierTerms.addAll(own);
        args.add(resolve(arg, guards));
        own.forEach(_ -> earlierTerms.removeLast());
      } else {
        args.add(resolve(arg, Exprs.concat(guards, own)));
      }
    }
    return outline.withArgs(args);
  }

  /// What must hold for CASE, COALESCE, AND or OR to evaluate the argument that follows `earlier`.
  private List<Expr> guardsAfter(Expr call, List<Expr> earlier) {
    List<Expr> guards = new ArrayList<>();
    if (Exprs.isCall(call, Builtin.COALESCE)) {
      earlier.forEach(value -> guards.add(Predicates.isNull(value)));
    } else if (Exprs.isCall(call, Builtin.AND) || Exprs.isCall(call, Builtin.OR)) {
      Builtin settles = Exprs.isCall(call, Builtin.OR) ? Builtin.IS_TRUE : Builtin.IS_FALSE;
      earlier.forEach(term -> guards.add(Predicates.not(Exprs.predicate(settles, term))));
    } else if (Exprs.isCall(call, Builtin.CASE)) {
      for (int when = 0; when < earlier.size(); when += 2) {
        Expr taken = Exprs.predicate(Builtin.IS_TRUE, earlier.get(when));
        guards.add(when == earlier.size() - 1 ? taken : Predicates.not(taken));
      }
    }
    return guards;
  }

  /// A volatile guard cannot be evaluated a second time, so it and those after it guard nothing.
  private static Expr guard(List<Expr> guards) {
    return Exprs.and(guards.stream().takeWhile(guard -> !Exprs.isVolatile(guard)).toList());
  }

  private Expr scalar(Slot.Subquery query, Expr guard) {
    BoundQuery inner = block.instantiate(query, known);
    LogicalNode relation = inner.node();
    Variable value = inner.columns().getFirst();
    if (!Properties.hasAtMostOneRow(relation)) {
      Variable single = workspace.newVariable(value);
      Measure measure = Measure.of(single, OrderedAggregates.SINGLE_VALUE, value);
      relation = new LogicalAggregate(relation, List.of(), List.of(measure));
      value = single;
    }
    PlanBuilder rows = rowsFor(relation, Properties.canFail(relation) ? List.of(guard) : List.of());
    LogicalNode right = guarded(relation, guard, rows);
    JoinKind kind = Properties.hasExactlyOneRow(right) ? JoinKind.INNER : JoinKind.LEFT;
    rows.add(input -> new LogicalJoin(kind, input, right, List.of()));
    return value;
  }

  private Expr mark(Slot.Subquery query, List<Expr> guards) {
    BoundQuery inner = block.instantiate(query, known);
    LogicalNode searched = searched(query, inner);
    List<Expr> operands = operands(query, guards);
    Expr guard = Properties.canFail(searched) ? withItsGuards(guards) : Expr.TRUE;
    PlanBuilder rows = rowsFor(searched, Exprs.concat(operands, List.of(guard)));
    LogicalNode right = guarded(searched, guard, rows);
    Expr reached = Exprs.and(decidedBy(rows));
    List<Expr> values =
        operands.stream()
            .map(value -> Traits.canFail(value) ? Predicates.guarded(reached, value) : value)
            .toList();
    Marker mark =
        new Marker(
            workspace.newVariable("found", DataType.BOOLEAN), test(query, values, inner, rows));
    rows.add(input -> new LogicalJoin(input, right, List.of(), mark));
    return mark.column();
  }

  private LogicalNode guarded(LogicalNode subQuery, Expr guard, PlanBuilder rows) {
    Expr all = Exprs.and(Exprs.concat(decidedBy(rows), Exprs.conjuncts(guard)));
    return Guarding.apply(subQuery, all, rows, block.environment.stores());
  }

  /// Those of a join's earlier terms that `rows` alone can decide. One that can fail counts only
  /// if all before it do, since they may be its own guards.
  private List<Expr> decidedBy(PlanBuilder rows) {
    List<Expr> terms = new ArrayList<>();
    boolean allSoFar = true;
    for (Expr term :
        earlierTerms.stream().flatMap(each -> Exprs.conjuncts(each).stream()).toList()) {
      boolean decided =
          (Predicates.isSafe(term) || (allSoFar && !Exprs.isVolatile(term)))
              && References.within(term, rows.build().gives());
      if (decided) {
        // AND goes on after a NULL, where a join's condition stops.
        terms.add(Exprs.predicate(Builtin.IS_TRUE, term));
      }
      allSoFar &= decided;
    }
    return terms;
  }

  /// A guard that can fail must itself wait for a join's earlier terms.
  private Expr withItsGuards(List<Expr> guards) {
    Expr own = guard(guards);
    if (earlierTerms.isEmpty() || !Traits.canFail(own)) {
      return own;
    }
    List<Expr> met =
        earlierTerms.stream().map(term -> Exprs.predicate(Builtin.IS_TRUE, term)).toList();
    return guard(Exprs.concat(met, guards));
  }

  private PlanBuilder rowsFor(LogicalNode inner, List<Expr> operands) {
    BitSet read = Properties.freeColumns(inner);
    read.or(References.reads(operands));
    return rowsFor.apply(read);
  }

  private List<Expr> operands(Slot.Subquery query, List<Expr> guards) {
    List<Expr> operands = new ArrayList<>();
    for (Expr written : query.operands()) {
      Expr operand = resolve(outline(written), guards);
      operands.add(Traits.canFail(operand) ? Predicates.guarded(guard(guards), operand) : operand);
    }
    return operands;
  }

  /// What a row of the sub-query must meet. Operands are evaluated once for each outer row.
  private static Expr test(
      Slot.Subquery query, List<Expr> operands, BoundQuery inner, PlanBuilder rows) {
    Builtin comparison = query.comparison();
    List<Expr> terms = new ArrayList<>();
    for (Expr operand : operands) {
      Expr once = Predicates.isSafe(operand) ? operand : rows.column(operand, "operand");
      terms.add(Exprs.predicate(comparison, once, inner.columns().get(terms.size())));
    }
    return comparison == Builtin.NOT_EQUAL ? Exprs.or(terms) : Exprs.and(terms);
  }

  /// The sub-query without what cannot change whether it has a matching row.
  private static LogicalNode searched(Slot.Subquery query, BoundQuery inner) {
    boolean exists = query.kind() == Slot.Use.EXISTS;
    LogicalNode relation = inner.node();
    while (true) {
      switch (relation) {
        case LogicalSort sort
            when !sort.limits() || (exists && sort.offset() == 0 && sort.fetch() > 0) ->
            relation = sort.input();
        case LogicalAggregate aggregate
            when !aggregate.keys().isEmpty() && (exists || aggregate.measures().isEmpty()) ->
            relation = aggregate.input();
        case LogicalProject project when exists -> relation = project.input();
        default -> {
          return relation;
        }
      }
    }
  }
}
