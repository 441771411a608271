package dev.isinglass.storage.prune;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.hooks.Verdict;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan.Survivor;
import dev.isinglass.storage.Statistics;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/// A predicate over some columns of a table, compiled once to be checked against many statistics.
///
/// It is checked conjunct by conjunct, so that what holds for a whole file is not asked again of
/// its row groups, nor of their rows. Immutable, and safe for many threads.
public final class Pruner {
  private final int[] columns;
  private final List<Expr> conjuncts;
  private final Members members;
  private final Bounds[] bounds;

  /// @param columns where in the table's schema each of the predicate's columns is
  public Pruner(List<Integer> columns, Expr predicate) {
    this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
    // Hooks come last, to be asked only about what plain comparisons leave.
    this.conjuncts =
        Exprs.conjuncts(predicate).stream()
            .sorted(
                Comparator.comparing(conjunct -> Exprs.contains(conjunct, PluginBounds::hasHook)))
            .toList();
    this.members = new Members(this.columns, predicate);
    this.bounds = conjuncts.stream().map(members::asColumns).map(Bounds::of).toArray(Bounds[]::new);
  }

  public List<Expr> conjuncts() {
    return conjuncts;
  }

  /// The predicate for `Table#plan`. Its conditions are the [#conjuncts].
  ///
  /// @param checkpoint called before each check; it throws to stop
  public ScanFilter filter(PluginBounds hooks, Runnable checkpoint) {
    return new ScanFilter() {
      @Override
      public BitSet conditions() {
        BitSet all = new BitSet();
        all.set(0, bounds.length);
        return all;
      }

      @Override
      public @Nullable BitSet undecided(Statistics statistics, BitSet open) {
        checkpoint.run();
        return Pruner.this.undecided(statistics(statistics), open, hooks);
      }
    };
  }

  /// The rows of a survivor that its bloom filters and page indexes leave, ascending and disjoint.
  /// This may read the file.
  public List<RowRange> rowsToRead(Survivor survivor, PageHooks pageHooks) {
    RowGroup group = survivor.rowGroup();
    BitSet undecided = survivor.undecided();
    if (undecided.stream()
        .anyMatch(index -> BloomFilters.ruleOut(conjuncts.get(index), group, columns))) {
      return List.of();
    }
    Bounds.Columns whole = statistics(group);
    BiPredicate<Bounds.Columns, PluginBounds> mayMatch =
        (pages, hooks) ->
            undecided(column -> (members.has(column) ? whole : pages).get(column), undecided, hooks)
                != null;
    // The first sweep reads the indexes on this thread, and shows whether hooks could add anything.
    PageSweep sweep = new PageSweep(group, columns);
    List<RowRange> rows = sweep.rowsWhere(pages -> mayMatch.test(pages, PluginBounds.NONE));
    if (rows.isEmpty() || !sweep.metSeveralPages()) {
      return rows;
    }
    return pageHooks
        .rowsWhere(sweep, undecided.stream().mapToObj(conjuncts::get).toList(), mayMatch)
        .orElse(rows);
  }

  Members members() {
    return members;
  }

  /// A view of statistics by the predicate's columns, which decodes each of them once.
  public Bounds.Columns statistics(Statistics statistics) {
    @Nullable Interval[] decoded = new Interval[columns.length + members.count()];
    return column -> {
      int index = column.index();
      Interval interval = decoded[index];
      if (interval == null) {
        interval =
            members.has(column)
                ? members.interval(column, statistics)
                : statistics.interval(columns[index]);
        decoded[index] = interval;
      }
      return interval;
    };
  }

  /// Those of the `open` conjuncts that are not always true, or null if one of them never is.
  private @Nullable BitSet undecided(Bounds.Columns values, BitSet open, PluginBounds hooks) {
    BitSet left = open;
    for (int index = open.nextSetBit(0); index >= 0; index = open.nextSetBit(index + 1)) {
      switch (Verdict.of(bounds[index].over(values, hooks))) {
        case NEVER -> {
          return null;
        }
        case ALWAYS -> {
          left = (BitSet) left.clone();
          left.clear(index);
        }
        case MAYBE -> {}
      }
    }
    return left;
  }
}
