package dev.isinglass.storage.index;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.index.IndexFolder.Manifest;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The index of one table, for all queries. It decides when the files must be listed again, and
/// lets one [Refresh] run at a time, which serves all the queries that came before it began.
public final class TableIndex {
  private static final System.Logger LOG = System.getLogger(TableIndex.class.getName());

  /// A listing that took less than this last time is not worth a thread of its own.
  private static final long QUICK_NANOS = Duration.ofMillis(100).toNanos();

  /// A query waits for so many doubted files to be read again. More are read in the background.
  private static final int FEW_DOUBTS = 1024;

  /// Further doubts are dropped, and raised again by the next scan of their files.
  private static final int MOST_DOUBTS = 16_384;

  /// A table is kept fresh until no query has asked for it in so many times the freshness.
  private static final int PERIODS_KEPT_FRESH = 10;

  private final IndexSource source;
  private final IndexFolder folder;
  private final PageCache cache;
  private final long freshnessNanos;
  private final BooleanSupplier closed;
  private final Semaphore turn = new Semaphore(1, true);
  private final Set<String> doubted = ConcurrentHashMap.newKeySet();
  private volatile @Nullable IndexState state;
  private volatile FolderStamps stamps = new FolderStamps();
  private volatile @Nullable Refresh running;
  private volatile long expired = System.nanoTime() - Long.MAX_VALUE / 2;
  private volatile long lastAsked = System.nanoTime();

  /// Reads nothing yet.
  ///
  /// @param closed stops all work once it is true
  public TableIndex(
      IndexSource source,
      IndexFolder folder,
      PageCache cache,
      Duration freshness,
      BooleanSupplier closed) {
    this.source = source;
    this.folder = folder;
    this.cache = cache;
    this.freshnessNanos = Math.min(TimeUnit.NANOSECONDS.convert(freshness), Long.MAX_VALUE / 8);
    this.closed = closed;
  }

  /// The index as it is, however old.
  public IndexState known() {
    IndexState known = state;
    return known == null ? load() : known;
  }

  private synchronized IndexState load() {
    if (state == null) {
      state = IndexState.of(folder.load(cache));
    }
    return state;
  }

  /// Whether a listing is new enough for a query that came at a [time][System#nanoTime].
  public boolean serves(IndexState known, long arrival) {
    return known.listed() != null
        && known.listedNanos() - expired > 0
        && arrival - known.listedNanos() < freshnessNanos;
  }

  /// The index for a query that came at a [time][System#nanoTime]. If that takes a listing, it is
  /// up to date only in the folders that the filter needs.
  public IndexState fresh(long arrival, FolderFilter folders, Waiting waiting) {
    lastAsked = System.nanoTime();
    IndexState known = known();
    if (!serves(known, arrival) || known.files().total(Total.UNSETTLED_FILES) > 0) {
      waiting.acquire(turn);
    } else if (!hasDoubts(known) || !turn.tryAcquire()) {
      return known;
    }
    boolean handedOver = false;
    try {
      IndexState now = known();
      boolean lists = !serves(now, arrival);
      Refresh refresh = begin(lists ? folders : null);
      if (!lists || now.listingNanos() < QUICK_NANOS) {
        long start = System.nanoTime();
        boolean changed = refresh.survey();
        waiting.waited(System.nanoTime() - start);
        if (!changed) {
          return finish(refresh, lists);
        }
      }
      handedOver = true;
      return waiting.await(() -> finishTurn(refresh, lists));
    } finally {
      if (!handedOver) {
        endTurn();
      }
    }
  }

  /// Makes the next query list the files, whatever the freshness.
  public void expire() {
    expired = System.nanoTime();
  }

  /// Has a file read again, because more is known of it than the index holds.
  public void doubt(String path) {
    if (doubted.size() < MOST_DOUBTS && doubted.add(path) && doubted.size() > FEW_DOUBTS) {
      inBackground(false);
    }
  }

  /// Starts a listing in the background if the table is in use, in time for it to end before the
  /// last one is too old.
  public void keepFresh() {
    IndexState known = state;
    long now = System.nanoTime();
    if (known != null
        && known.listed() != null
        && (now - lastAsked) / PERIODS_KEPT_FRESH < freshnessNanos) {
      long listing = Math.min(known.listingNanos(), freshnessNanos / 4);
      if (!serves(known, now + freshnessNanos / 4 + 2 * listing)) {
        inBackground(true);
      }
    }
  }

  /// Present while many files have been under way for a while, and a query would wait for them.
  public Optional<IndexProgress> progress() {
    return Optional.ofNullable(running)
        .map(Refresh::progress)
        .filter(
            progress ->
                progress.filesToRead() >= Refresh.MANY_FILES
                    || (known().listed() == null && progress.filesListed() >= Refresh.MANY_FILES));
  }

  /// Waits a little for the work under way to end.
  public void awaitIdle(Duration patience) throws InterruptedException {
    if (turn.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
      turn.release();
    }
  }

  private boolean hasDoubts(IndexState known) {
    if (doubted.size() > FEW_DOUBTS) {
      inBackground(false);
      return false;
    }
    return !doubted.isEmpty() || known.files().segments().stream().anyMatch(Segment::isLost);
  }

  private void inBackground(boolean lists) {
    if (closed.getAsBoolean() || !turn.tryAcquire()) {
      return;
    }
    Refresh refresh = begin(lists ? FolderFilter.ALL : null);
    Runnable work =
        () -> {
          try {
            finishTurn(refresh, lists);
          } catch (RuntimeException failure) {
            // The next query meets the failure itself, and only then is there another attempt.
            lastAsked = System.nanoTime() - Long.MAX_VALUE / 2;
            LOG.log(
                closed.getAsBoolean() ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
                "Cannot refresh " + source.name() + ": " + failure.getMessage());
          }
        };
    Thread.ofPlatform().name("isinglass-refresh").daemon().start(work);
  }

  private Refresh begin(@Nullable FolderFilter folders) {
    NavigableSet<String> taken = new TreeSet<>(doubted);
    taken.forEach(doubted::remove);
    Refresh refresh =
        new Refresh(
            known().files(), stamps, folders, taken, source, folder, cache, this::checkOpen);
    running = refresh;
    return refresh;
  }

  private IndexState finishTurn(Refresh refresh, boolean lists) {
    try {
      return finish(refresh, lists);
    } catch (RuntimeException failure) {
      if (known().listed() == null) {
        publish(known().withFiles(refresh.files()));
      }
      throw failure;
    } finally {
      endTurn();
    }
  }

  private IndexState finish(Refresh refresh, boolean lists) {
    IndexState made = refresh.finish();
    IndexState shared = refresh.isWhole() ? made : known().withFiles(made.files());
    publish(shared);
    if (lists) {
      stamps = refresh.stamps();
    }
    return lists ? made : shared;
  }

  private void publish(IndexState next) {
    IndexState last = known();
    state = next;
    boolean changed = !next.files().equals(last.files());
    // Without freshness, a restart has no use for the time of the last listing.
    boolean renewed =
        !Objects.equals(next.listed(), last.listed())
            && (freshnessNanos > 0 || last.listed() == null);
    if (Refresh.isWorthKeeping(next.files().total(Total.ENTRIES))) {
      if (changed || renewed) {
        folder.save(new Manifest(next.files(), next.listed()));
      }
    } else if (changed) {
      folder.forget();
    }
    if (changed || renewed) {
      folder.sweep(last.files(), next.files());
    }
  }

  private void endTurn() {
    try (Refresh _ = running) {
      running = null;
    } finally {
      turn.release();
    }
  }

  private void checkOpen() {
    if (closed.getAsBoolean()) {
      throw new IsinglassException(ErrorCode.UNAVAILABLE, "The server is shutting down");
    }
  }
}
