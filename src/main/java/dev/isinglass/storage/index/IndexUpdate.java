package dev.isinglass.storage.index;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Makes the next snapshot of an index from a listing. It reads the new and changed files, many at
/// once, and writes only the segments that they fall in.
final class IndexUpdate {
  /// The metadata of so many files is kept for the scan that is likely to follow.
  private static final int KEPT_FILES = 2048;

  private static final int READS_AHEAD_PER_THREAD = 8;
  private static final int MOST_STEPS_AHEAD = 65_536;

  private final IndexSnapshot before;
  private final Listing listing;
  private final NavigableSet<String> doubted;
  private final boolean besideRows;
  private final IndexSource source;
  private final BitSet changed = new BitSet();
  private long filesToRead;

  private final Deque<Step> ahead = new ArrayDeque<>();
  private int readsAhead;
  private @Nullable Segment unpackedSegment;
  private List<IndexedFile> unpacked = List.of();

  /// A part of the new index, in the order of paths.
  private sealed interface Step {}

  private record Reuse(Segment segment) implements Step {}

  private record Keep(Segment segment, int position) implements Step {}

  private record Read(Future<Optional<IndexedFile>> file, @Nullable Keep earlier) implements Step {}

  /// Compares the listing with the index, and reads no file.
  IndexUpdate(
      IndexSnapshot before,
      Listing listing,
      NavigableSet<String> doubted,
      boolean besideRows,
      IndexSource source) {
    this.before = before;
    this.listing = listing;
    this.doubted = doubted;
    this.besideRows = besideRows;
    this.source = source;
    IndexChanges changes = new IndexChanges(before, listing, doubted, besideRows);
    for (int step = 0; step < changes.steps(); step++) {
      changes.step(step, false, counter(step));
    }
  }

  private IndexChanges.Visitor counter(int step) {
    return new IndexChanges.Visitor() {
      @Override
      public void read(ListedFile file, @Nullable Segment segment, int position) {
        filesToRead++;
        changed.set(step);
      }

      @Override
      public void drop() {
        changed.set(step);
      }
    };
  }

  boolean hasWork() {
    return !changed.isEmpty();
  }

  long filesToRead() {
    return filesToRead;
  }

  boolean besideRows() {
    return besideRows;
  }

  /// Hands the new index to an assembler.
  ///
  /// @param onFile hears of each file that was read; it throws to stop
  void run(SegmentAssembler assembler, Runnable onFile) {
    ExecutorService readers =
        Executors.newFixedThreadPool(
            source.concurrency(),
            Thread.ofPlatform().name("isinglass-index-", 0).daemon().factory());
    Consumer<Step> steps =
        step -> {
          ahead.add(step);
          readsAhead += step instanceof Read ? 1 : 0;
          while (readsAhead > READS_AHEAD_PER_THREAD * source.concurrency()
              || ahead.size() > MOST_STEPS_AHEAD) {
            take(ahead.remove(), assembler, onFile);
          }
        };
    IndexChanges.Visitor writer =
        new IndexChanges.Visitor() {
          @Override
          public void keep(Segment segment, int position) {
            steps.accept(new Keep(segment, position));
          }

          @Override
          public void read(ListedFile file, @Nullable Segment segment, int position) {
            steps.accept(
                new Read(
                    readers.submit(() -> describe(file)),
                    segment == null ? null : new Keep(segment, position)));
          }
        };
    try {
      IndexChanges changes = new IndexChanges(before, listing, doubted, besideRows);
      for (int step = 0; step < changes.steps(); step++) {
        if (changed.get(step)) {
          changes.step(step, true, writer);
        } else {
          changes.step(step, false, IndexChanges.Visitor.NONE);
          steps.accept(new Reuse(before.segments().get(step)));
        }
      }
      while (!ahead.isEmpty()) {
        take(ahead.remove(), assembler, onFile);
      }
    } finally {
      for (Step step : ahead) {
        if (step instanceof Read read) {
          read.file().cancel(false);
        }
      }
      readers.shutdown();
      assembler.flush();
    }
  }

  private Optional<IndexedFile> describe(ListedFile file) {
    return source.describe(file, besideRows, filesToRead <= KEPT_FILES);
  }

  private void take(Step step, SegmentAssembler assembler, Runnable onFile) {
    switch (step) {
      case Reuse(Segment segment) -> assembler.add(segment);
      case Keep keep ->
          stored(keep)
              .or(() -> describe(keep.segment().files().entries().get(keep.position()).file()))
              .ifPresent(assembler::add);
      case Read(Future<Optional<IndexedFile>> file, Keep earlier) -> {
        readsAhead--;
        await(file)
            .map(
                now ->
                    Optional.ofNullable(earlier)
                        .flatMap(this::stored)
                        .map(now::improvedBy)
                        .orElse(now))
            .ifPresent(assembler::add);
        onFile.run();
      }
    }
  }

  /// Empty if the segment's pages are damaged.
  private Optional<IndexedFile> stored(Keep keep) {
    if (!keep.segment().equals(unpackedSegment)) {
      unpackedSegment = keep.segment();
      unpacked = keep.segment().unpack().orElse(List.of());
    }
    return unpacked.isEmpty() ? Optional.empty() : Optional.of(unpacked.get(keep.position()));
  }

  private static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (ExecutionException failure) {
      throw IsinglassException.from(Objects.requireNonNullElse(failure.getCause(), failure));
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new IsinglassException(ErrorCode.CANCELLED, "Indexing was interrupted", interrupt);
    }
  }
}
