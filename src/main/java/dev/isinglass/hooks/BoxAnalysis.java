package dev.isinglass.hooks;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Interval;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Some conditions and a value, compiled to be asked about a great many boxes. A box has an
/// interval for each column, or null where nothing is known. Safe for many threads.
public final class BoxAnalysis {
  private final List<Expr> terms;
  private final Bounds[] truths;
  private final Expr value;
  private final IdentityHashMap<Expr, Bounds> parts = new IdentityHashMap<>();

  /// @param terms none of which is volatile
  public BoxAnalysis(List<Expr> terms, Expr value) {
    // Hooks come last, to be asked only about what built-ins leave.
    this.terms =
        terms.stream()
            .sorted(Comparator.comparing(term -> Exprs.contains(term, BoxAnalysis::hasHook)))
            .toList();
    this.value = value;
    terms.forEach(this::compile);
    compile(value);
    this.truths = this.terms.stream().map(parts::get).toArray(Bounds[]::new);
  }

  /// Whether this is a call of a function that has a bounds or a propagate hook.
  public static boolean hasHook(Expr expr) {
    return PluginBounds.hasHook(expr)
        || (expr instanceof Expr.Call call
            && Exprs.isPluginCall(call)
            && PluginFunction.of(call).has(Hooks.Kind.PROPAGATE));
  }

  /// The condition without `IS TRUE`, `= TRUE` and their kin around it.
  public static Expr mustBeTrue(Expr condition) {
    return NecessaryConditions.mustBeTrue(condition);
  }

  /// Whether [PluginBounds#NONE] would say less than real hooks.
  public boolean asksHooks() {
    return parts.keySet().stream().anyMatch(BoxAnalysis::hasHook);
  }

  /// False only if no row in the box meets all the conditions.
  public boolean mayHold(@Nullable Interval[] box, PluginBounds hooks) {
    Bounds.Columns columns = columns(box);
    for (Bounds truth : truths) {
      if (!truth.over(columns, hooks).mayBeTrue()) {
        return false;
      }
    }
    return true;
  }

  public Interval value(@Nullable Interval[] box, PluginBounds hooks) {
    return compiled(value).over(columns(box), hooks);
  }

  /// Shrinks the box, in place, around its rows that meet the conditions and give a wanted value.
  /// False if there is no such row.
  ///
  /// @param wanted null for any value
  public boolean narrow(@Nullable Interval[] box, @Nullable Interval wanted, PluginBounds hooks) {
    ColumnRanges ranges = new ColumnRanges(columns(box), this::compiled, hooks, hooks::propagate);
    for (Expr term : terms) {
      ranges.assume(term);
    }
    if (wanted != null) {
      ranges.narrow(value, wanted);
    }
    ranges.narrowed().forEach((column, values) -> box[column.index()] = values);
    return !ranges.isImpossible();
  }

  private Bounds compiled(Expr part) {
    Bounds bounds = parts.get(part);
    return bounds == null ? Bounds.of(part) : bounds;
  }

  private void compile(Expr expr) {
    parts.put(expr, Bounds.of(expr));
    expr.args().forEach(this::compile);
  }

  private static Bounds.Columns columns(@Nullable Interval[] box) {
    return column -> {
      Interval known = box[column.index()];
      return known == null ? Intervals.open(column.type()) : known;
    };
  }
}
