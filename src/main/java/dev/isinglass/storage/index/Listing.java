package dev.isinglass.storage.index;

import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.index.FolderFilter.Need;
import dev.isinglass.storage.index.ListedFile.Kind;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Takes a table's files in any order, and gives them back by path, each once.
public final class Listing implements AutoCloseable {
  private final IndexSnapshot known;
  private final FolderFilter folders;
  private final Runnable onLine;
  private final FolderStamps earlier;
  private final FolderStamps stamps = new FolderStamps();
  private OffHeapSorter<ListedFile> lines = newSorter();
  private boolean partial;
  private boolean hasClaims;
  private boolean hasRows;

  /// @param earlier those of the listing that `known` was made from
  /// @param onLine throws to stop the listing
  Listing(IndexSnapshot known, FolderStamps earlier, FolderFilter folders, Runnable onLine) {
    this.earlier = earlier;
    this.known = known;
    this.folders = folders;
    this.onLine = onLine;
  }

  private static OffHeapSorter<ListedFile> newSorter() {
    return new OffHeapSorter<>(ListedFile.ORDER, ListedFile::write, ListedFile::read);
  }

  public void add(ListedFile line) {
    onLine.run();
    partial |= line.kind() == Kind.SKIPPED;
    hasClaims |= line.kind() == Kind.CLAIMED;
    lines.add(line);
  }

  /// Notes that the table has a file of rows, to which files of arrays give way.
  public void sawRows() {
    hasRows = true;
  }

  /// The data folder, as it must be walked for this listing.
  public Folder rootOf(FileStore store) {
    return stamps.watch(store.root());
  }

  /// How much of a folder to list. One that is new or has changed is listed whatever the filter,
  /// since it may change the schema.
  public Need need(Folder folder) {
    Need need = folders.of(folder.path());
    if (need != Need.NONE) {
      return need;
    }
    ListedFile skipped = ListedFile.below(folder.path(), Kind.SKIPPED);
    if (!known.hasPathsBelow(skipped.path())) {
      return Need.ALL;
    }
    if (folder.stamp().isPresent() && !stamps.confirm(folder, earlier)) {
      return Need.SOME;
    }
    add(skipped);
    return Need.NONE;
  }

  /// Replaces the line of each claimed folder that no other contains. A folder's files may come
  /// before the one that claims it, so this is known only at the end.
  public void resolveClaims(UnaryOperator<ListedFile> resolver) {
    if (hasClaims) {
      Cursor cursor = cursor();
      try (OffHeapSorter<ListedFile> _ = lines) {
        lines = newSorter();
        while (cursor.peek() != null) {
          ListedFile line = cursor.take();
          lines.add(line.kind() == Kind.CLAIMED ? resolver.apply(line) : line);
        }
      }
    }
  }

  FolderStamps stamps() {
    return stamps;
  }

  /// Whether a folder was skipped.
  boolean isPartial() {
    return partial;
  }

  boolean hasRows() {
    return hasRows;
  }

  Cursor cursor() {
    return new Cursor(lines.iterator());
  }

  @Override
  public void close() {
    lines.close();
  }

  /// The lines that count, by path.
  static final class Cursor {
    private final Iterator<ListedFile> lines;
    private @Nullable ListedFile next;
    private @Nullable String covered;

    private Cursor(Iterator<ListedFile> lines) {
      this.lines = lines;
      advance();
    }

    @Nullable ListedFile peek() {
      return next;
    }

    ListedFile take() {
      ListedFile taken = Objects.requireNonNull(next);
      advance();
      return taken;
    }

    private void advance() {
      ListedFile last = next;
      next = null;
      while (next == null && lines.hasNext()) {
        ListedFile line = lines.next();
        if (covered != null && line.path().startsWith(covered)) {
          continue;
        }
        if (line.kind() == Kind.COVERED) {
          covered = line.path();
        } else if (last == null || !last.path().equals(line.path())) {
          next = line;
        }
      }
    }
  }
}
