package dev.isinglass.exec.scalar;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/// Builds selectors.
final class Selectors {
  private Selectors() {}

  static Selector compile(Expr predicate, Evaluators compiler) {
    if (!(predicate instanceof Expr.Call call)) {
      return byValue(predicate, compiler);
    }
    Expr first = call.args().isEmpty() ? call : call.args().getFirst();
    if (call.function() == Builtin.IS_NULL || call.function() == Builtin.IS_NOT_NULL) {
      return nullTest(call.function() == Builtin.IS_NULL, compiler.partial(first));
    }
    Expr.Column text = compiler.dictionaryColumn(call);
    if (text != null) {
      Selector lazy = byValue(call, compiler);
      return Traits.canFail(call)
              || Traits.cost(call) >= Traits.COSTLY
              || Exprs.contains(call, Exprs::isPluginCall)
          ? lazy
          : new DictionarySelector(
              text.index(), compiler.withoutDictionaries().compile(call), lazy, compiler.memory());
    }
    return switch (call.function()) {
      case Builtin.IMPLIED, Builtin.IS_TRUE -> compile(first, compiler);
      case Builtin.AND -> all(Exprs.conjuncts(call), compiler);
      case Builtin.OR -> any(Exprs.disjuncts(call), compiler);
      default -> {
        Range range = Range.of(call);
        yield range == null ? byValue(call, compiler) : range.selector(compiler);
      }
    };
  }

  private static Selector byValue(Expr predicate, Evaluators compiler) {
    PartialEvaluator truths = compiler.partial(predicate);
    return (batch, rows, count) ->
        RowList.keepTrue(truths.evaluate(batch, rows, count), truths.positions(), rows, count);
  }

  private static Selector nullTest(boolean nulls, PartialEvaluator values) {
    return (batch, rows, count) ->
        RowList.keepNulls(
            nulls, values.evaluate(batch, rows, count), values.positions(), rows, count);
  }

  /// Bounds on one value merge into the first of them, which only spares the terms between.
  private static Selector all(List<Expr> terms, Evaluators compiler) {
    Map<Expr, Range> ranges = new HashMap<>();
    List<Supplier<Selector>> steps = new ArrayList<>();
    for (Expr term : terms) {
      Range range = Range.of(term);
      if (range == null || !range.canMerge()) {
        steps.add(() -> compile(term, compiler));
        continue;
      }
      if (!ranges.containsKey(range.value())) {
        steps.add(() -> Objects.requireNonNull(ranges.get(range.value())).selector(compiler));
      }
      ranges.merge(range.value(), range, Range::intersect);
    }
    Selector[] selectors = steps.stream().map(Supplier::get).toArray(Selector[]::new);
    return (batch, rows, count) -> {
      int kept = count;
      for (int i = 0; i < selectors.length && kept > 0; i++) {
        kept = selectors[i].narrow(batch, rows, kept);
      }
      return kept;
    };
  }

  private static Selector any(List<Expr> terms, Evaluators compiler) {
    Selector[] selectors =
        terms.stream().map(term -> compile(term, compiler)).toArray(Selector[]::new);
    RowList openRows = new RowList();
    RowList takenRows = new RowList();
    return (batch, rows, count) -> {
      int[] open = openRows.copyOf(rows, count);
      int left = count;
      for (int i = 0; i < selectors.length && left > 0; i++) {
        int[] taken = takenRows.copyOf(open, left);
        left = RowList.remove(open, left, taken, selectors[i].narrow(batch, taken, left));
      }
      return RowList.remove(rows, count, open, left);
    };
  }
}
