package dev.isinglass.storage.index;

import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// The [stamps][Folder#stamp] that a table's partition folders had when they were listed.
///
/// A new file may bring a column or a type, which changes the answers of queries that never read
/// it. So a folder is skipped only if these show that it still holds the same files.
final class FolderStamps {
  /// Past this none is kept and all is listed, so that the heap does not grow with a table.
  private static final int MOST_FOLDERS = 100_000;

  private final NavigableMap<String, Folder.Stamp> stamps = new TreeMap<>();
  private boolean tooMany;

  /// A view of a folder that notes here each folder that is looked into through it.
  Folder watch(Folder folder) {
    return folder.stamp().isEmpty() ? folder : new Watched(folder);
  }

  /// If neither a folder nor any below it has changed since `earlier`, takes over their stamps.
  boolean confirm(Folder folder, FolderStamps earlier) {
    Map<String, Folder> same = new HashMap<>();
    Folder top = folder instanceof Watched watched ? watched.folder : folder;
    if (!earlier.vouchesFor(top)) {
      return false;
    }
    same.put(top.path(), top);
    // A folder comes before those in it, and '0' follows '/'.
    for (String path : earlier.stamps.subMap(top.path() + "/", top.path() + "0").keySet()) {
      int slash = path.lastIndexOf('/');
      Folder parent = same.get(path.substring(0, slash));
      if (parent == null
          || !(parent.child(path.substring(slash + 1)).orElse(null) instanceof Folder inner)
          || !earlier.vouchesFor(inner)) {
        return false;
      }
      same.put(path, inner);
    }
    same.values().forEach(this::note);
    return true;
  }

  private boolean vouchesFor(Folder folder) {
    Folder.Stamp listed = stamps.get(folder.path());
    return listed != null && listed.settled() && folder.stamp().equals(Optional.of(listed));
  }

  private void note(Folder folder) {
    tooMany |= stamps.size() == MOST_FOLDERS;
    if (tooMany) {
      stamps.clear();
    } else if (folder.path().indexOf('=') >= 0) {
      stamps.putIfAbsent(folder.path(), folder.stamp().orElseThrow());
    }
  }

  private final class Watched implements Folder {
    private final Folder folder;

    Watched(Folder folder) {
      this.folder = folder;
    }

    @Override
    public String path() {
      return folder.path();
    }

    @Override
    public Optional<Stamp> stamp() {
      return folder.stamp();
    }

    @Override
    public void list(Predicate<String> names, Consumer<Entry> entries) {
      note(folder);
      folder.list(names, entry -> entries.accept(watched(entry)));
    }

    @Override
    public Optional<Entry> child(String name) {
      note(folder);
      return folder.child(name).map(this::watched);
    }

    private Entry watched(Entry entry) {
      return entry instanceof Folder inner ? new Watched(inner) : entry;
    }
  }
}
