package dev.isinglass.storage.index;

import dev.isinglass.storage.index.IndexFolder.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// One round of bringing an index up to date: a [#survey] that lists and compares, and then the
/// [#finish] that reads files. One thread at a time works on it, and any may ask for its progress.
final class Refresh implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Refresh.class.getName());

  /// Less work than this is not worth a line in the log.
  static final int MANY_FILES = 1000;

  /// How often progress is logged, and saved so that a crash does not undo it.
  private static final long CHECKPOINT_NANOS = Duration.ofSeconds(5).toNanos();

  private final IndexSource source;
  private final IndexFolder folder;
  private final PageCache cache;
  private final NavigableSet<String> doubted;
  private final Runnable checkOpen;
  private final Instant began = Instant.now();
  private final long beganNanos = System.nanoTime();
  private final AtomicLong listed = new AtomicLong();
  private final AtomicLong read = new AtomicLong();
  private final Listing listing;
  private volatile long toRead;
  private IndexSnapshot files;
  private @Nullable IndexUpdate update;
  private long surveyNanos;
  private long lastCheckpoint = beganNanos;

  /// @param folders null to list nothing, and read only the files that are in doubt
  /// @param checkOpen throws to stop
  Refresh(
      IndexSnapshot files,
      FolderStamps stamps,
      @Nullable FolderFilter folders,
      NavigableSet<String> doubted,
      IndexSource source,
      IndexFolder folder,
      PageCache cache,
      Runnable checkOpen) {
    this.files = files;
    this.doubted = doubted;
    this.source = source;
    this.folder = folder;
    this.cache = cache;
    this.checkOpen = checkOpen;
    this.listing =
        folders == null ? nothingListed(files) : new Listing(files, stamps, folders, this::onLine);
  }

  private static Listing nothingListed(IndexSnapshot files) {
    Listing none = new Listing(files, new FolderStamps(), FolderFilter.ALL, () -> {});
    none.add(ListedFile.below("", ListedFile.Kind.SKIPPED));
    return none;
  }

  /// Whether there is anything to [#finish].
  boolean survey() {
    if (update == null) {
      if (!listing.isPartial()) {
        source.list(listing);
      }
      boolean besideRows =
          files.segments().isEmpty() ? listing.hasRows() : files.total(Total.FILES_OF_ROWS) > 0;
      update = new IndexUpdate(files, listing, doubted, besideRows, source);
      toRead = update.filesToRead();
      surveyNanos = System.nanoTime() - beganNanos;
    }
    return update.hasWork();
  }

  IndexState finish() {
    if (survey()) {
      IndexUpdate first = Objects.requireNonNull(update);
      if (toRead >= MANY_FILES) {
        log("Indexing %s: %,d files to read".formatted(source.name(), toRead));
      }
      run(first);
      // Whether there is a file of rows is certain only now: the last may be gone, or nameless.
      if (first.besideRows() != files.total(Total.FILES_OF_ROWS) > 0) {
        try (Listing none = nothingListed(files)) {
          run(new IndexUpdate(files, none, new TreeSet<>(), !first.besideRows(), source));
        }
      }
      if (toRead >= MANY_FILES) {
        log("Indexed %s in %,d ms".formatted(source.name(), progress().millis()));
      }
    }
    return new IndexState(files, began, beganNanos, surveyNanos);
  }

  /// Whether every folder was listed.
  boolean isWhole() {
    return !listing.isPartial();
  }

  FolderStamps stamps() {
    return listing.stamps();
  }

  /// After a failure, as much as was done.
  IndexSnapshot files() {
    return files;
  }

  IndexProgress progress() {
    return new IndexProgress(
        listed.get(),
        toRead,
        Math.min(read.get(), toRead),
        (System.nanoTime() - beganNanos) / 1_000_000);
  }

  /// A single file's index is not worth a folder: its own metadata is as quick to read.
  static boolean isWorthKeeping(long files) {
    return files > 1;
  }

  private void run(IndexUpdate work) {
    if (!work.hasWork()) {
      return;
    }
    IndexSnapshot before = files;
    boolean keep = isWorthKeeping(Math.max(listed.get(), before.total(Total.ENTRIES)));
    SegmentAssembler assembler = new SegmentAssembler(before, cache, keep ? folder::save : _ -> {});
    try {
      work.run(assembler, () -> onFile(assembler.segments(), before));
    } catch (RuntimeException failure) {
      files = joined(assembler.segments(), before);
      throw failure;
    }
    if (!assembler.segments().equals(before.segments())) {
      files = new IndexSnapshot(assembler.segments());
    }
  }

  private void onLine() {
    checkOpen.run();
    if (listed.incrementAndGet() % MANY_FILES == 0 && isTimeForCheckpoint()) {
      log("Listing %s: %,d files so far".formatted(source.name(), listed.get()));
    }
  }

  private void onFile(List<Segment> done, IndexSnapshot before) {
    checkOpen.run();
    read.incrementAndGet();
    if (toRead >= MANY_FILES && isTimeForCheckpoint()) {
      log("Indexing %s: %,d of %,d files".formatted(source.name(), read.get(), toRead));
      folder.save(new Manifest(joined(done, before), null));
    }
  }

  private boolean isTimeForCheckpoint() {
    long now = System.nanoTime();
    boolean due = now - lastCheckpoint > CHECKPOINT_NANOS;
    lastCheckpoint = due ? now : lastCheckpoint;
    return due;
  }

  /// The segments that are done, and the old ones after them.
  private static IndexSnapshot joined(List<Segment> done, IndexSnapshot before) {
    List<Segment> segments = new ArrayList<>(done);
    for (Segment old : before.segments()) {
      if (done.isEmpty() || old.firstPath().compareTo(done.getLast().lastPath()) > 0) {
        segments.add(old);
      }
    }
    return new IndexSnapshot(segments);
  }

  private static void log(String message) {
    LOG.log(System.Logger.Level.INFO, message);
  }

  @Override
  public void close() {
    listing.close();
  }
}
