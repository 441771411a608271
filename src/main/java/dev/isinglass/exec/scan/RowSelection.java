package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Traits;
import dev.isinglass.plan.physical.DynamicFilter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One worker's way from a decoded batch to the rows that a scan gives: the part of the filter that
/// statistics left open, and the dynamic filters. Columns that neither reads stay undecoded.
final class RowSelection {
  /// A filter up to this cost is cheaper than a probe of a join's keys, so it runs first.
  private static final int CHEAP_FILTER = 8;

  /// Each compiled filter holds buffers, so only so many subsets of the conjuncts get their own.
  private static final int MOST_FILTERS = 16;

  private record Compiled(RowFilter filter, boolean cheap) {}

  private final ResidualFilter residual;
  private final ExpressionCompiler compiler;
  private final Memory memory;
  private final Map<BitSet, Compiled> filters = new HashMap<>();
  private final List<OptionalSieve> sieves = new ArrayList<>();
  private final List<ExtremeWatch> watches = new ArrayList<>();
  private final int[] rows = new int[Batch.CAPACITY];
  private final int[] survivors = new int[Batch.CAPACITY];
  private final SelectedBatch sieved;
  private final SelectedBatch result;
  private @Nullable Compiled current;

  RowSelection(
      ResidualFilter residual,
      List<DynamicFilter.Use> dynamicFilters,
      FilterChannels channels,
      ExpressionCompiler compiler,
      Memory memory) {
    this.residual = residual;
    this.compiler = compiler;
    this.memory = memory;
    this.sieved = new SelectedBatch(memory);
    this.result = new SelectedBatch(memory);
    dynamicFilters.forEach(
        use -> sieveOf(use, channels).map(OptionalSieve::new).ifPresent(sieves::add));
    for (DynamicFilter.Use use : dynamicFilters) {
      if (use.filter() instanceof DynamicFilter.Extreme extreme
          && use.value() instanceof Expr.Column column) {
        watches.add(new ExtremeWatch(extreme, column.index(), channels));
      }
    }
  }

  /// @param undecided the pruner's conjuncts that are not true for the whole row group
  void startRowGroup(BitSet undecided) {
    BitSet remaining = residual.remaining(undecided);
    boolean room = filters.size() < MOST_FILTERS || filters.containsKey(remaining);
    current =
        remaining.isEmpty()
            ? null
            : filters.computeIfAbsent(room ? remaining : residual.all(), this::compile);
  }

  Batch apply(Batch batch) {
    Batch selected = select(batch);
    for (int index = 0; index < watches.size() && selected.size() > 0; index++) {
      watches.get(index).see(selected);
    }
    return selected;
  }

  private Batch select(Batch batch) {
    int size = batch.size();
    if (size == 0 || (current == null && sieves.isEmpty())) {
      return batch;
    }
    int count;
    if (current != null && (current.cheap() || sieves.isEmpty())) {
      count = sieve(batch, current.filter().select(batch, rows));
    } else {
      for (int row = 0; row < size; row++) {
        rows[row] = row;
      }
      count = sieve(batch, size);
      if (current != null && count > 0) {
        count = filter(current.filter(), batch, count);
      }
    }
    return count == size ? batch : result.select(batch, rows, count);
  }

  private int sieve(Batch batch, int count) {
    int left = count;
    for (int index = 0; index < sieves.size() && left > 0; index++) {
      left = sieves.get(index).retain(batch, rows, left);
    }
    return left;
  }

  private int filter(RowFilter filter, Batch batch, int count) {
    int kept =
        filter.select(count == batch.size() ? batch : sieved.select(batch, rows, count), survivors);
    for (int index = 0; index < kept; index++) {
      rows[index] = rows[survivors[index]];
    }
    return kept;
  }

  private Compiled compile(BitSet conjuncts) {
    Expr predicate = residual.predicate(conjuncts);
    return new Compiled(compiler.filter(predicate, memory), Traits.cost(predicate) <= CHEAP_FILTER);
  }

  private Optional<Sieve> sieveOf(DynamicFilter.Use use, FilterChannels channels) {
    return switch (use.filter()) {
      case DynamicFilter.Cutoff cutoff ->
          use.value() instanceof Expr.Column(int index, DataType type) && CutoffSieve.handles(type)
              ? Optional.of(new CutoffSieve(cutoff, channels, index))
              : Optional.empty();
      case DynamicFilter.JoinBounds _, DynamicFilter.Extreme _ -> Optional.empty();
      // The key is computed for rows that the filter drops too, so it must be unable to fail.
      case DynamicFilter.JoinKeys join ->
          channels
              .of(join)
              .filter(_ -> !Traits.canFail(use.value()))
              .map(FilterChannels.Keys::membership)
              .map(
                  membership -> {
                    Evaluator key = compiler.compile(use.value(), memory);
                    return (batch, candidates, count) ->
                        membership.retain(key.evaluate(batch), candidates, count);
                  });
    };
  }
}
