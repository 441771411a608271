package dev.isinglass.plan.translate;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Measures;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Mark;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.subquery.Guarding;
import dev.isinglass.sql.algebra.RelTypes;
import dev.isinglass.sql.algebra.Rexes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/// Translates the expressions of one node. Each sub-query in them is joined to the node's input,
/// and leaves a column in its place.
final class Scope {
  private final Translator translator;
  private final Workspace workspace;
  private final List<Column> fields;
  private final Function<BitSet, Builder> rowsFor;
  private Map<RexOver, Column> windowResults = Map.of();

  /// The terms of a join's condition that stand before the one being translated.
  private final List<Expr> earlierTerms = new ArrayList<>();

  private boolean inJoin;

  /// @param rowsFor the input to which to join a sub-query that reads the given columns
  Scope(Translator translator, List<Column> fields, Function<BitSet, Builder> rowsFor) {
    this.translator = translator;
    this.workspace = translator.workspace();
    this.fields = fields;
    this.rowsFor = rowsFor;
  }

  void setWindowResults(Map<RexOver, Column> results) {
    windowResults = results;
  }

  Expr translate(RexNode rex) {
    return translate(rex, List.of());
  }

  /// The condition of a join that is not an inner one.
  Expr joinCondition(RexNode condition) {
    inJoin = true;
    for (RexNode conjunct : conjuncts(condition)) {
      earlierTerms.add(translate(conjunct));
    }
    return Exprs.and(earlierTerms);
  }

  /// Filters `rows`. The harmless conditions come first, so that sub-queries see few rows.
  void filter(RexNode condition, Builder rows) {
    List<Expr> harmless = new ArrayList<>();
    List<Runnable> rest = new ArrayList<>();
    boolean afterFallibleKey = false;
    for (RexNode conjunct : conjuncts(condition)) {
      if (RexUtil.SubQueryFinder.find(conjunct) != null) {
        rest.add(() -> filterBySubQuery(conjunct, rows));
        continue;
      }
      Expr plain = translate(conjunct);
      boolean equality = Exprs.isCall(plain, Builtin.EQUAL);
      // Ahead of an equality that can fail, `a.t < b.t` would keep it from being a join's key.
      boolean keepsPlace =
          afterFallibleKey && !equality && Relations.within(plain, Relations.numbers(fields));
      if (Predicates.isSafe(plain) && !keepsPlace) {
        harmless.addAll(Exprs.conjuncts(plain));
      } else {
        afterFallibleKey |= equality;
        rest.add(() -> keep(plain, rows));
      }
    }
    rows.add(input -> Relations.where(input, harmless));
    rest.forEach(Runnable::run);
  }

  private static List<RexNode> conjuncts(RexNode condition) {
    return condition.isA(SqlKind.AND)
        ? ((RexCall) condition)
            .getOperands().stream().flatMap(term -> conjuncts(term).stream()).toList()
        : List.of(condition);
  }

  private static void keep(Expr condition, Builder rows) {
    rows.add(input -> Relations.where(input, Exprs.conjuncts(condition)));
  }

  private void filterBySubQuery(RexNode conjunct, Builder rows) {
    if (conjunct instanceof RexSubQuery query && !query.isA(SqlKind.SCALAR_QUERY)) {
      keepIfFound(JoinKind.SEMI, query, rows);
    } else if (conjunct.isA(SqlKind.NOT)
        && ((RexCall) conjunct).getOperands().getFirst() instanceof RexSubQuery query
        && query.isA(SqlKind.EXISTS)) {
      keepIfFound(JoinKind.ANTI, query, rows);
    } else {
      keep(translate(conjunct), rows);
    }
  }

  private void keepIfFound(JoinKind kind, RexSubQuery query, Builder rows) {
    Translated inner = translator.translate(query.rel);
    List<Expr> operands = operands(query, List.of());
    List<Expr> test = Exprs.conjuncts(test(query, operands, inner, rows));
    rows.add(input -> new Pair(kind, input, searched(query, inner), test));
  }

  /// @param guards what is true for the rows that evaluate `rex` at all
  private Expr translate(RexNode rex, List<Expr> guards) {
    List<RexNode> foreign = new ArrayList<>();
    Expr outline =
        Rexes.toExpr(
            rex,
            part -> {
              foreign.add(part);
              return new Column(-foreign.size(), RelTypes.toData(part.getType()));
            });
    return foreign.isEmpty()
        ? Exprs.remap(outline, position -> fields.get(position).index())
        : resolve(outline, foreign, guards);
  }

  /// @param outline its negative columns count from -1 through `foreign`
  private Expr resolve(Expr outline, List<RexNode> foreign, List<Expr> guards) {
    if (outline instanceof Column(int index, DataType _)) {
      return index >= 0 ? fields.get(index) : resolveForeign(foreign.get(-index - 1), guards);
    }
    List<Expr> args = new ArrayList<>();
    for (Expr arg : outline.args()) {
      List<Expr> own = guardsAfter(outline, args);
      if (inJoin && (Exprs.isCall(outline, Builtin.AND) || Exprs.isCall(outline, Builtin.OR))) {
        // As guards these would tie a sub-query to both sides, and so run it for each pair.
        earlierTerms.addAll(own);
        args.add(resolve(arg, foreign, guards));
        own.forEach(_ -> earlierTerms.removeLast());
      } else {
        args.add(resolve(arg, foreign, Relations.concat(guards, own)));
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

  private Expr resolveForeign(RexNode rex, List<Expr> guards) {
    return switch (rex) {
      case RexFieldAccess access -> translator.outerColumn(access);
      case RexOver over -> Objects.requireNonNull(windowResults.get(over));
      case RexSubQuery query when query.isA(SqlKind.SCALAR_QUERY) ->
          scalar(query, withItsGuards(guards));
      case RexSubQuery query -> mark(query, guards);
      default -> throw new IllegalArgumentException("Not in the normal form: " + rex);
    };
  }

  /// A volatile guard cannot be evaluated a second time, so it and those after it guard nothing.
  private static Expr guard(List<Expr> guards) {
    return Exprs.and(guards.stream().takeWhile(guard -> !Exprs.isVolatile(guard)).toList());
  }

  private Expr scalar(RexSubQuery query, Expr guard) {
    Translated inner = translator.translate(query.rel);
    Relation relation = inner.relation();
    Column value = inner.fields().getFirst();
    if (!Properties.hasAtMostOneRow(relation)) {
      Column single = workspace.newColumn(value);
      Measure measure = Measures.of(single, OrderedAggregates.SINGLE_VALUE, value, workspace);
      relation = new Group(relation, List.of(), List.of(measure));
      value = single;
    }
    Builder rows = rowsFor(relation, Properties.canFail(relation) ? List.of(guard) : List.of());
    Relation right = guarded(relation, guard, rows);
    JoinKind kind = Properties.hasExactlyOneRow(right) ? JoinKind.INNER : JoinKind.LEFT;
    rows.add(input -> new Pair(kind, input, right, List.of()));
    return value;
  }

  private Expr mark(RexSubQuery query, List<Expr> guards) {
    Translated inner = translator.translate(query.rel);
    Relation searched = searched(query, inner);
    List<Expr> operands = operands(query, guards);
    Expr guard = Properties.canFail(searched) ? withItsGuards(guards) : Expr.TRUE;
    Builder rows = rowsFor(searched, Relations.concat(operands, List.of(guard)));
    Relation right = guarded(searched, guard, rows);
    Expr reached = Exprs.and(decidedBy(rows));
    List<Expr> values =
        operands.stream()
            .map(value -> Traits.canFail(value) ? Predicates.guarded(reached, value) : value)
            .toList();
    Mark mark =
        new Mark(workspace.newColumn("found", DataType.BOOLEAN), test(query, values, inner, rows));
    rows.add(input -> new Pair(JoinKind.MARK, input, right, List.of(), mark));
    return mark.column();
  }

  private Relation guarded(Relation subQuery, Expr guard, Builder rows) {
    Expr all = Exprs.and(Relations.concat(decidedBy(rows), Exprs.conjuncts(guard)));
    return Guarding.apply(subQuery, all, rows, translator.stores(), workspace);
  }

  /// Those of a join's earlier terms that `rows` alone can decide. One that can fail counts only
  /// if all before it do, since they may be its own guards.
  private List<Expr> decidedBy(Builder rows) {
    List<Expr> terms = new ArrayList<>();
    boolean allSoFar = true;
    for (Expr term :
        earlierTerms.stream().flatMap(each -> Exprs.conjuncts(each).stream()).toList()) {
      boolean decided =
          (Predicates.isSafe(term) || (allSoFar && !Exprs.isVolatile(term)))
              && Relations.within(term, Relations.gives(rows.build()));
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
    return guard(Relations.concat(met, guards));
  }

  private Builder rowsFor(Relation inner, List<Expr> operands) {
    BitSet read = Properties.freeColumns(inner);
    read.or(Relations.reads(operands));
    return rowsFor.apply(read);
  }

  private List<Expr> operands(RexSubQuery query, List<Expr> guards) {
    List<Expr> operands = new ArrayList<>();
    for (RexNode rex : query.getOperands()) {
      Expr operand = translate(rex, guards);
      operands.add(Traits.canFail(operand) ? Predicates.guarded(guard(guards), operand) : operand);
    }
    return operands;
  }

  /// What a row of the sub-query must meet. Operands are evaluated once for each outer row.
  private static Expr test(RexSubQuery query, List<Expr> operands, Translated inner, Builder rows) {
    Builtin comparison =
        query.getOperator() instanceof SqlQuantifyOperator some
            ? Rexes.comparison(some.comparisonKind)
            : Builtin.EQUAL;
    List<Expr> terms = new ArrayList<>();
    for (Expr operand : operands) {
      Expr once = Predicates.isSafe(operand) ? operand : rows.column(operand, "operand");
      terms.add(Exprs.predicate(comparison, once, inner.fields().get(terms.size())));
    }
    return comparison == Builtin.NOT_EQUAL ? Exprs.or(terms) : Exprs.and(terms);
  }

  /// The sub-query without what cannot change whether it has a matching row.
  private static Relation searched(RexSubQuery query, Translated inner) {
    boolean exists = query.isA(SqlKind.EXISTS);
    Relation relation = inner.relation();
    while (true) {
      switch (relation) {
        case Order order
            when !order.limits() || (exists && order.offset() == 0 && order.fetch() > 0) ->
            relation = order.input();
        case Group group when !group.keys().isEmpty() && (exists || group.measures().isEmpty()) ->
            relation = group.input();
        case Compute compute when exists -> relation = compute.input();
        default -> {
          return relation;
        }
      }
    }
  }
}
