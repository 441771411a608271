package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The splits of several sources, one after another. It takes the sources over.
public final class ConcatSource implements Source {
  /// A split of one of the sources.
  private record Part(int source, int split) {}

  private final List<Source> sources;
  private final List<Part> parts = new ArrayList<>();
  private final List<Integer> visits = new ArrayList<>();

  /// For each source, the splits that no cursor has left behind yet.
  private final AtomicIntegerArray unread;

  private final Set<Integer> closed = ConcurrentHashMap.newKeySet();

  public ConcatSource(List<Source> sources) {
    this(sources, 0);
  }

  /// Leaves out the first `skipped` splits of the last source, which have been read already.
  ConcatSource(List<Source> sources, int skipped) {
    this.sources = List.copyOf(sources);
    this.unread = new AtomicIntegerArray(sources.size());
    for (int index = 0; index < sources.size(); index++) {
      Source source = sources.get(index);
      int first = index == sources.size() - 1 ? skipped : 0;
      int base = parts.size();
      for (int split = first; split < source.splits(); split++) {
        visits.add(first == 0 ? base + source.splitToVisit(split) : parts.size());
        parts.add(new Part(index, split));
        unread.incrementAndGet(index);
      }
    }
  }

  @Override
  public int splits() {
    return parts.size();
  }

  /// Each source keeps its block of turns, so a split that follows earlier ones still does.
  @Override
  public int splitToVisit(int turn) {
    return visits.get(turn);
  }

  @Override
  public boolean followsEarlierSplits(int split) {
    return sources.get(parts.get(split).source()).followsEarlierSplits(parts.get(split).split());
  }

  @Override
  public long rows(int split) {
    return sources.get(parts.get(split).source()).rows(parts.get(split).split());
  }

  @Override
  public Cursor cursor(Memory memory) {
    return new Cursor() {
      private int source = -1;
      private int started;
      private @Nullable Cursor current;
      private @Nullable Memory scope;

      @Override
      public void start(int split) {
        Part part = parts.get(split);
        if (current == null || part.source() != source) {
          leaveSource();
          source = part.source();
          scope = memory.child();
          current = sources.get(source).cursor(scope);
        }
        started++;
        current.start(part.split());
      }

      // The last cursor to leave a source frees it, for the consumer may need the room.
      private void leaveSource() {
        close();
        if (started > 0 && unread.addAndGet(source, -started) == 0) {
          closeOnce(source);
        }
        started = 0;
      }

      @Override
      public @Nullable Batch next() {
        return current == null ? null : current.next();
      }

      @Override
      public void close() {
        try (Memory _ = scope;
            Cursor _ = current) {
          current = null;
          scope = null;
        }
      }
    };
  }

  @Override
  public void close() {
    IntStream.range(0, sources.size()).forEach(this::closeOnce);
  }

  private void closeOnce(int source) {
    if (closed.add(source)) {
      sources.get(source).close();
    }
  }
}
