package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.index.FolderFilter.Need;
import dev.isinglass.storage.index.ListedFile;
import dev.isinglass.storage.index.ListedFile.Kind;
import dev.isinglass.storage.index.Listing;
import dev.isinglass.storage.index.OffHeapSorter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Lists the files of a table's folder, or those that some globs name.
final class FileFinder {
  private final FileStore store;
  private final Formats formats;
  private final List<NamePattern> ignored;

  FileFinder(FileStore store, Formats formats, List<String> ignoredNames) {
    this.store = store;
    this.formats = formats;
    this.ignored =
        ignoredNames.stream().map(name -> new NamePattern(name.toLowerCase(Locale.ROOT))).toList();
  }

  boolean isVisible(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (NamePattern pattern : ignored) {
      if (pattern.matches(lower)) {
        // A partition column may be called _year.
        return pattern.pattern().equals("_*") && name.indexOf('=') > 0;
      }
    }
    return true;
  }

  boolean isFileName(String name) {
    return formats.byExtension(name).isPresent();
  }

  /// Adds a source's files to a listing.
  ///
  /// @throws IsinglassException `UNSUPPORTED` for a [LakeFormat]; for a glob, `FORBIDDEN_PATH`, or
  ///     `VALIDATION` if it matches nothing
  void list(TableSource source, Listing listing) {
    Folder root = listing.rootOf(store);
    if (source.format() == null) {
      Search search = new Search(source, listing, listing::add, true);
      switch (root.child(source.paths().getFirst()).orElse(null)) {
        case null -> {}
        case StoredFile file -> search.found(file);
        case Folder folder -> {
          LakeFormat.refuse(root, folder.path());
          search.collect(folder);
        }
      }
    } else if (source.paths().size() > 1 && store instanceof LocalStore) {
      listOnce(root, source, listing);
    } else {
      listGlobs(root, source, listing, listing::add);
    }
    listing.resolveClaims(
        line ->
            store.find(line.path()).orElse(null) instanceof Folder folder
                ? lineOfClaim(formats.claim(folder))
                : line);
  }

  private static ListedFile lineOfClaim(StoredFile claimed) {
    return ListedFile.of(claimed, claimed instanceof ClaimedFolder ? Kind.CLAIMED : Kind.FOUND);
  }

  /// On a volume that ignores case, two globs may spell one file in two ways.
  private void listOnce(Folder root, TableSource source, Listing listing) {
    Comparator<ListedFile> sameFile =
        Comparator.comparing(ListedFile::version)
            .thenComparing(ListedFile::path, String.CASE_INSENSITIVE_ORDER);
    try (OffHeapSorter<ListedFile> lines =
        new OffHeapSorter<>(
            sameFile.thenComparing(ListedFile::kind), ListedFile::write, ListedFile::read)) {
      listGlobs(root, source, listing, lines::add);
      ListedFile last = null;
      for (ListedFile line : lines) {
        if (last == null || line.version().isEmpty() || sameFile.compare(last, line) != 0) {
          listing.add(line);
        }
        last = line;
      }
    }
  }

  private void listGlobs(
      Folder root, TableSource source, Listing listing, Consumer<ListedFile> lines) {
    for (String text : source.paths()) {
      Glob glob = new Glob(text, store.location(), this);
      Search search = new Search(source, listing, lines, false);
      glob.match(root, search::needs, entry -> search.matched(entry, false));
      if (search.sawPlainFolder) {
        // Beside files, `obs/*` means those files. If some were skipped, they may be there too.
        if (!search.sawFile && search.skipped) {
          glob.match(root, _ -> Need.ALL, entry -> search.sawFile |= entry instanceof StoredFile);
        }
        glob.match(root, search::needs, entry -> search.matched(entry, true));
      }
      if (!search.any && !search.skipped) {
        throw new IsinglassException(
            ErrorCode.VALIDATION, "No file in the data folder matches '" + text + "'");
      }
    }
  }

  /// The listing of one table or glob.
  private final class Search {
    private final TableSource source;
    private final Listing listing;
    private final Consumer<ListedFile> lines;
    private final boolean refusesLakes;
    private @Nullable String claimed;
    boolean any;
    boolean skipped;
    boolean sawFile;
    boolean sawPlainFolder;

    Search(TableSource source, Listing listing, Consumer<ListedFile> lines, boolean refusesLakes) {
      this.source = source;
      this.listing = listing;
      this.lines = lines;
      this.refusesLakes = refusesLakes;
    }

    /// What a folder without a file's name stands for depends on whether any file matches, so those
    /// have a pass of their own. Spark names its folders as if they were files.
    void matched(Entry entry, boolean plainFolders) {
      boolean plain = entry instanceof Folder && !isFileName(entry.name());
      sawPlainFolder |= plain;
      if (plain != plainFolders) {
        return;
      }
      switch (entry) {
        case StoredFile file -> {
          sawFile = true;
          any = true;
          lines.accept(ListedFile.of(file, Kind.NAMED));
        }
        case Folder folder when plain && sawFile ->
            lines.accept(ListedFile.below(folder.path(), Kind.PASSED_OVER));
        case Folder folder -> collect(folder);
      }
    }

    Need needs(Folder folder) {
      Need need = listing.need(folder);
      skipped |= need == Need.NONE;
      return need;
    }

    /// Every visible file below a folder.
    void collect(Folder folder) {
      Need need = needs(folder);
      if (need == Need.NONE || isClaimedByName(folder)) {
        return;
      }
      if (need == Need.ALL) {
        folder.walk(this::isWanted, this::found);
        return;
      }
      folder.list(
          name -> isWanted(folder, name),
          entry -> {
            switch (entry) {
              case Folder inner -> collect(inner);
              case StoredFile file -> found(file);
            }
          });
    }

    void found(StoredFile file) {
      boolean reachable = !(file instanceof UnreachableFile);
      StorageFormat format = reachable ? formats.byExtension(file.path()).orElse(null) : null;
      if (format != null && !source.takes(format)) {
        return;
      }
      if (format != null && !format.holdsArrays()) {
        listing.sawRows();
      }
      any |= format != null || !reachable || !file.name().contains(".");
      lines.accept(ListedFile.of(file, Kind.FOUND));
    }

    private boolean isWanted(Folder folder, String name) {
      if (isInClaim(folder)) {
        return false;
      }
      StorageFormat claimant = formats.byDocument(name).orElse(null);
      if (claimant != null) {
        claim(folder, claimant);
        return false;
      }
      if (refusesLakes && LakeFormat.mayBeLog(name)) {
        LakeFormat.refuse(folder, source.paths().getFirst());
      }
      return isVisible(name)
          && !(formats.mayClaim(name)
              && folder.child(name).orElse(null) instanceof Folder inner
              && isClaimedByName(inner));
    }

    /// Spares listing a folder twice whose name gives it away, wherever its documents come.
    private boolean isClaimedByName(Folder folder) {
      StorageFormat format = formats.byExtension(folder.name()).orElse(null);
      boolean found =
          format != null
              && format.folderDocuments().stream().anyMatch(name -> folder.child(name).isPresent());
      if (format != null && found) {
        claim(folder, format);
      }
      return found;
    }

    private boolean isInClaim(Folder folder) {
      return claimed != null && (folder.path() + "/").startsWith(claimed);
    }

    private void claim(Folder folder, StorageFormat format) {
      ListedFile covered = ListedFile.below(folder.path(), Kind.COVERED);
      claimed = covered.path();
      lines.accept(covered);
      if (source.takes(format)) {
        any = true;
        lines.accept(new ListedFile(folder.path(), Kind.CLAIMED, 0, ""));
      }
    }
  }
}
