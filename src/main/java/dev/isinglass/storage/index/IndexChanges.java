package dev.isinglass.storage.index;

import dev.isinglass.storage.index.FileEntry.Role;
import dev.isinglass.storage.index.ListedFile.Kind;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/// Walks a listing and an index side by side, to tell what must be read.
final class IndexChanges {
  private final List<Segment> segments;
  private final Listing.Cursor listing;
  private final NavigableSet<String> doubted;
  private final Role outdated;
  private final Total outdatedTotal;
  private @Nullable String skipped;

  /// Hears of the files of the new index, by path.
  interface Visitor {
    Visitor NONE = new Visitor() {};

    default void keep(Segment segment, int position) {}

    /// A file to read. Unless the segment is null, it has an entry of this path at the position.
    default void read(ListedFile file, @Nullable Segment segment, int position) {}

    default void drop() {}
  }

  /// @param doubted the paths of files to read again even if they are unchanged
  IndexChanges(
      IndexSnapshot known, Listing listing, NavigableSet<String> doubted, boolean besideRows) {
    this.segments = known.segments();
    this.listing = listing.cursor();
    this.doubted = doubted;
    this.outdated = besideRows ? Role.ARRAYS : Role.DISPLACED;
    this.outdatedTotal = besideRows ? Total.FILES_OF_ARRAYS : Total.DISPLACED_FILES;
  }

  /// The number of steps: one for each segment, and one even if there is none.
  int steps() {
    return Math.max(1, segments.size());
  }

  /// Covers the paths from a segment's up to the next one's. Steps must be taken in order.
  ///
  /// @param needsKept false lets it pass over a segment that stays whole, without decoding it
  void step(int step, boolean needsKept, Visitor visitor) {
    String limit = step + 1 < segments.size() ? segments.get(step + 1).firstPath() : null;
    if (!segments.isEmpty()) {
      Segment segment = segments.get(step);
      readUpTo(segment.firstPath(), visitor);
      if (needsKept || !staysWhole(segment)) {
        compare(segment, visitor);
      }
    }
    readUpTo(limit, visitor);
  }

  private boolean staysWhole(Segment segment) {
    ListedFile next = listing.peek();
    return isSkipped(segment.firstPath())
        && isSkipped(segment.lastPath())
        && (next == null || next.path().compareTo(segment.lastPath()) > 0)
        && !segment.isLost()
        && segment.total(Total.UNSETTLED_FILES) + segment.total(outdatedTotal) == 0
        && doubted.subSet(segment.firstPath(), true, segment.lastPath(), true).isEmpty();
  }

  private void compare(Segment segment, Visitor visitor) {
    List<FileEntry> entries = segment.files().entries();
    for (int position = 0; position < entries.size(); position++) {
      FileEntry entry = entries.get(position);
      readUpTo(entry.path(), visitor);
      ListedFile next = listing.peek();
      boolean listed = next != null && next.path().equals(entry.path());
      if (!listed && !isSkipped(entry.path())) {
        visitor.drop();
        continue;
      }
      ListedFile file = listed ? listing.take() : entry.file();
      // Damage may pass without the file changing: a permission, a shortage of descriptors.
      if (!file.equals(entry.file())
          || (listed && entry.damage() != null)
          || !entry.settled()
          || entry.role() == outdated
          || segment.isLost()
          || doubted.contains(entry.path())) {
        visitor.read(file, segment, position);
      } else {
        visitor.keep(segment, position);
      }
    }
  }

  /// Takes the lines before a path, which are new to the index.
  private void readUpTo(@Nullable String path, Visitor visitor) {
    for (ListedFile next = listing.peek(); next != null; next = listing.peek()) {
      int order = path == null ? -1 : next.path().compareTo(path);
      if (order > 0 || (order == 0 && next.kind() != Kind.SKIPPED)) {
        return;
      }
      listing.take();
      if (next.kind() != Kind.SKIPPED) {
        visitor.read(next, null, -1);
      } else if (!isSkipped(next.path())) {
        skipped = next.path();
      }
    }
  }

  private boolean isSkipped(String path) {
    return skipped != null && path.startsWith(skipped);
  }
}
