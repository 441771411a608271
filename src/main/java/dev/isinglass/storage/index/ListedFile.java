package dev.isinglass.storage.index;

import dev.isinglass.storage.file.StoredFile;
import java.util.Comparator;

/// One line of a table's listing.
///
/// @param version empty for what cannot be reached
public record ListedFile(String path, Kind kind, long size, String version) {
  static final Comparator<ListedFile> ORDER =
      (first, second) -> {
        int byPath = first.path.compareTo(second.path);
        return byPath == 0 ? first.kind.compareTo(second.kind) : byPath;
      };

  /// Of two lines with one path, that of the earlier kind counts.
  public enum Kind {
    /// A folder that was not looked into, with a closing slash. What the index has of it stays.
    SKIPPED,
    /// A file that a path or glob names, and that is read whatever its extension.
    NAMED,
    /// A folder that a format reads as one file.
    CLAIMED,
    /// A file whose name or first bytes tell its format.
    FOUND,
    /// A folder that a glob matches but does not read, with a closing slash.
    PASSED_OVER,
    /// A folder, with a closing slash, whose lines are to be dropped because it is claimed.
    COVERED
  }

  public static ListedFile of(StoredFile file, Kind kind) {
    return new ListedFile(file.path(), kind, file.size(), file.version());
  }

  /// The line that stands for everything in a folder.
  public static ListedFile below(String folder, Kind kind) {
    return new ListedFile(folder.isEmpty() ? "" : folder + "/", kind, 0, "");
  }

  public void write(PageOutput out) {
    out.text(path).constant(kind).number(size).text(version);
  }

  public static ListedFile read(PageInput in) {
    return new ListedFile(in.text(), Kind.values()[in.count()], in.number(), in.text());
  }
}
