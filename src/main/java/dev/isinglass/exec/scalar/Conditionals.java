package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// The functions that pick one of their arguments for each row.
final class Conditionals {
  private Conditionals() {}

  static Evaluator choice(Expr.Call call, Evaluators compiler) {
    List<Expr> args = call.args();
    int branches = args.size() / 2;
    List<Expr> results =
        IntStream.rangeClosed(0, branches)
            .mapToObj(i -> args.get(Math.min(2 * i + 1, args.size() - 1)))
            .toList();
    Selector[] conditions = new Selector[branches];
    Arrays.setAll(conditions, i -> Selectors.compile(args.get(2 * i), compiler));
    boolean labels =
        call.type().layout() == Layout.BYTES
            && results.stream().allMatch(Expr.Literal.class::isInstance);
    return labels ? label(conditions, results, compiler) : choice(conditions, results, compiler);
  }

  private static Evaluator choice(Selector[] conditions, List<Expr> results, Evaluators compiler) {
    PartialEvaluator[] values =
        results.stream().map(compiler::partial).toArray(PartialEvaluator[]::new);
    Merger merger = new Merger(compiler.vector(results.getFirst().type()));
    RowList openRows = new RowList();
    RowList takenRows = new RowList();
    return batch -> {
      int left = batch.size();
      int[] open = openRows.copyOf(RowList.all(left), left);
      merger.start(left);
      for (int i = 0; left > 0; i++) {
        int[] taken = takenRows.copyOf(open, left);
        int count = i < conditions.length ? conditions[i].narrow(batch, taken, left) : left;
        if (count > 0) {
          merger.put(values[i].evaluate(batch, taken, count), values[i].positions(), taken, count);
          left = count == left ? 0 : RowList.remove(open, left, taken, count);
        }
      }
      return merger.finish();
    };
  }

  /// A choice between text literals gives dictionary codes, which group and sort faster.
  private static Evaluator label(Selector[] conditions, List<Expr> labels, Evaluators compiler) {
    Vector entries = compiler.vector(labels.getFirst().type());
    List<Expr> codes = new ArrayList<>();
    for (Expr label : labels) {
      Object text = ((Expr.Literal) label).value();
      codes.add(
          new Expr.Literal(text == null ? null : (Object) (long) entries.size(), DataType.INTEGER));
      Values.append(entries, text == null ? "" : text);
    }
    Evaluator choice = choice(conditions, codes, compiler);
    Vector out = compiler.vector(entries.type());
    return batch -> {
      Vector chosen = choice.evaluate(batch);
      out.resetCodes(batch.size(), entries);
      // A NULL literal has zeros beneath it, which are valid codes.
      out.values().copyFrom(chosen.values(), 0, 0, 4L * batch.size());
      out.addNullsOf(chosen);
      return out;
    };
  }

  static Evaluator coalesce(Expr.Call call, Evaluators compiler) {
    PartialEvaluator[] values =
        call.args().stream().map(compiler::partial).toArray(PartialEvaluator[]::new);
    Merger merger = new Merger(compiler.vector(call.type()));
    RowList openRows = new RowList();
    return batch -> {
      int left = batch.size();
      int[] open = openRows.copyOf(RowList.all(left), left);
      merger.start(left);
      for (int i = 0; i < values.length && left > 0; i++) {
        Vector found = values[i].evaluate(batch, open, left);
        if (i == 0 && values[0].isByRow(open) && !found.mayHaveNulls()) {
          return found;
        }
        merger.put(found, values[i].positions(), open, left);
        left = RowList.keepNulls(true, found, values[i].positions(), open, left);
      }
      return merger.finish();
    };
  }

  /// `GREATEST` and `LEAST`, as a fold over pairs.
  static Evaluator extreme(Expr.Call call, Evaluators compiler) {
    Evaluator[] values = compiler.compileAll(call.args());
    int direction = call.function() == Builtin.GREATEST ? 1 : -1;
    Merger[] mergers = {
      new Merger(compiler.vector(call.type())), new Merger(compiler.vector(call.type()))
    };
    RowList betterRows = new RowList();
    return batch -> {
      int size = batch.size();
      Vector best = values[0].evaluate(batch);
      int[] better = betterRows.room(size);
      for (int i = 1; i < values.length; i++) {
        Vector next = values[i].evaluate(batch);
        Merger merger = mergers[i & 1];
        merger.start(size);
        merger.put(best, RowList.all(size), RowList.all(size), size);
        merger.put(next, better, better, findBetter(next, best, direction, better));
        best = merger.finish();
      }
      return best;
    };
  }

  private static int findBetter(Vector next, Vector best, int direction, int[] rows) {
    int count = 0;
    for (int row = 0; row < best.size(); row++) {
      if (!next.isNull(row)
          && (best.isNull(row)
              || Integer.signum(Order.compare(next, row, best, row)) == direction)) {
        rows[count++] = row;
      }
    }
    return count;
  }
}
