package dev.isinglass.exec.scan;

import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Slice;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.Downloads;
import dev.isinglass.storage.file.Requester;
import dev.isinglass.storage.file.Traffic;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/// Prepares the splits of a remote table on I/O threads, ahead of the workers: first a split's
/// metadata and the rows that it leaves, and then, as memory allows, its bytes.
///
/// It looks further ahead with each split that is read, so a query that stops early wastes few
/// requests. A split's failure waits for whoever claims it: reading ahead adds no error.
final class ReadAhead implements AutoCloseable {
  private static final int FIRST_DISTANCE = 4;

  /// What finding a split's bytes may hold, before they are known.
  private static final long BYTES_PER_SPLIT = 128 << 10;

  private final PrunedScan pruned;
  private final Splits splits;
  private final Memory memory;
  private final Requester requester;
  private final Downloads downloads;
  private final int mostDistance;

  /// The splits under way that no worker has claimed, in the order of their turns.
  private final Map<Integer, Fetch> ahead = new LinkedHashMap<>();

  private final BitSet claimed = new BitSet();
  private int nextTurn;
  private int distance;

  ReadAhead(PrunedScan pruned, Splits splits, QueryContext context, Traffic traffic) {
    int requests = pruned.scan().table().requestsAtOnce();
    this.pruned = pruned;
    this.splits = splits;
    this.memory = context.memory().child();
    this.requester =
        new Requester(traffic, new Semaphore(requests, true), context.cancellation()::check);
    this.downloads = new Downloads(memory, requester, Slice::block);
    this.mostDistance = 2 * requests;
    // Under a top-k the first split may spare all the others.
    this.distance = pruned.rankings().isEmpty() ? FIRST_DISTANCE : 0;
    memory.onClose(this::dropAll);
  }

  /// Takes over a split's preparation, which the caller closes.
  synchronized Fetch claim(int number) {
    claimed.set(number);
    Fetch fetch = ahead.remove(number);
    if (fetch == null) {
      fetch = new Fetch(number);
      fetch.begin();
    }
    fetch.wanted = true;
    fetch.download();
    long most = Math.min(distance, downloads.allowance() / BYTES_PER_SPLIT);
    while (ahead.size() < most && nextTurn < splits.size()) {
      int next = splits.toVisit(nextTurn++);
      if (!claimed.get(next)) {
        ahead.computeIfAbsent(next, Fetch::new).begin();
      }
    }
    distance = Math.min(distance + 2, mostDistance);
    admit();
    return fetch;
  }

  /// Says that a split will not be read.
  synchronized void skip(int number) {
    claimed.set(number);
    Fetch fetch = ahead.remove(number);
    if (fetch != null) {
      fetch.close();
    }
  }

  /// Gives back all that is held for unclaimed splits. They are prepared again when they are near.
  synchronized void dropAll() {
    ahead.values().forEach(Fetch::close);
    nextTurn -= ahead.size();
    ahead.clear();
    distance = 0;
  }

  /// Starts the downloads that there is room for, the nearest first.
  private synchronized void admit() {
    for (Fetch fetch : ahead.values()) {
      if (fetch.located && !fetch.downloading) {
        if (downloads.heldBytes() + fetch.bytes.missingBytes() > downloads.allowance()) {
          return;
        }
        fetch.download();
      }
    }
  }

  @Override
  public void close() {
    dropAll();
    memory.close();
  }

  /// The preparation of one split. Its fields are guarded by the [ReadAhead].
  final class Fetch implements AutoCloseable {
    final BlockBytes bytes = downloads.newBlock();

    /// The rows to read, once their bytes have arrived.
    final CompletableFuture<List<RowRange>> ready = new CompletableFuture<>();

    private final int number;
    private List<RowRange> rows = List.of();
    private boolean located;
    private boolean wanted;
    private boolean downloading;
    private volatile boolean closed;

    private Fetch(int number) {
      this.number = number;
    }

    private void begin() {
      Thread.ofVirtual().name("isinglass-read-ahead").start(this::prepare);
    }

    private void prepare() {
      try {
        List<RowRange> found = requester.stoppedBy(this::checkWanted).call(this::locate);
        synchronized (ReadAhead.this) {
          rows = found;
          located = true;
          if (wanted) {
            download();
          }
          admit();
        }
      } catch (RuntimeException | Error failure) {
        ready.completeExceptionally(failure);
      }
    }

    private List<RowRange> locate() {
      Split split = splits.get(number);
      List<RowRange> found =
          split.rows().size() == 0 || pruned.cannotWin(split) ? List.of() : pruned.rowsOf(split);
      if (!found.isEmpty()) {
        try (TableReader reader = pruned.scan().table().reader(pruned.scan().columns(), memory)) {
          reader.readFrom(bytes);
          reader.locate(pruned.plan().task(split.rowGroup()), found, bytes);
        }
      }
      return found;
    }

    private void download() {
      if (located && !downloading && !closed) {
        downloading = true;
        List<RowRange> found = rows;
        try {
          var _ = bytes.fetch().thenRun(() -> ready.complete(found));
        } catch (RuntimeException failure) {
          ready.completeExceptionally(failure);
        }
      }
    }

    private void checkWanted() {
      if (closed) {
        throw new IsinglassException(ErrorCode.CANCELLED, "The split is no longer wanted");
      }
    }

    @Override
    public void close() {
      closed = true;
      bytes.close();
    }
  }
}
