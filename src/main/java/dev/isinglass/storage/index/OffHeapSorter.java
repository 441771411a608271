package dev.isinglass.storage.index;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Sorts any number of small items with a bounded number of them on the heap. For one thread at a
/// time.
public final class OffHeapSorter<T> implements Iterable<T>, AutoCloseable {
  private static final int ITEMS_PER_RUN = 16_384;

  private final Comparator<T> order;
  private final BiConsumer<T, PageOutput> writer;
  private final Function<PageInput, T> reader;
  private final List<T> pending = new ArrayList<>();
  private final List<MemorySegment> runs = new ArrayList<>();
  private @Nullable Arena arena;

  private record Head<T>(T item, Iterator<T> rest) {}

  public OffHeapSorter(
      Comparator<T> order, BiConsumer<T, PageOutput> writer, Function<PageInput, T> reader) {
    this.order = order;
    this.writer = writer;
    this.reader = reader;
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena is closed with the sorter.
  public void add(T item) {
    pending.add(item);
    if (pending.size() == ITEMS_PER_RUN) {
      pending.sort(order);
      PageOutput run = new PageOutput();
      pending.forEach(next -> writer.accept(next, run));
      pending.clear();
      if (arena == null) {
        arena = Arena.ofShared();
      }
      runs.add(arena.allocateFrom(ValueLayout.JAVA_BYTE, run.toBytes()));
    }
  }

  /// The items so far, in order.
  @Override
  public Iterator<T> iterator() {
    pending.sort(order);
    if (runs.isEmpty()) {
      return pending.iterator();
    }
    PriorityQueue<Head<T>> heads = new PriorityQueue<>(Comparator.comparing(Head::item, order));
    Consumer<Iterator<T>> advance =
        run -> {
          if (run.hasNext()) {
            heads.add(new Head<>(run.next(), run));
          }
        };
    advance.accept(pending.iterator());
    for (MemorySegment run : runs) {
      PageInput in = new PageInput(run.asByteBuffer());
      advance.accept(until(in::hasMore, () -> reader.apply(in)));
    }
    return until(
        () -> !heads.isEmpty(),
        () -> {
          Head<T> least = heads.remove();
          advance.accept(least.rest());
          return least.item();
        });
  }

  private static <T> Iterator<T> until(BooleanSupplier more, Supplier<T> next) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return more.getAsBoolean();
      }

      @Override
      public T next() {
        return next.get();
      }
    };
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }
}
