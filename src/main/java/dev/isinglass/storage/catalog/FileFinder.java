package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// Lists the files under a folder, or those that a glob names.
final class FileFinder {
  private static final String ANY_FOLDERS = "**";

  private final List<NamePattern> ignored;
  private final String dataFolder;
  private final Predicate<String> isFileName;
  private final Set<String> claims;

  FileFinder(
      Path dataFolder,
      List<String> ignoredNames,
      Predicate<String> isFileName,
      Set<String> claims) {
    this.claims = claims;
    this.isFileName = isFileName;
    this.dataFolder = dataFolder.toAbsolutePath().normalize() + "/";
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

  /// The entry itself if it is a file, and else every visible file below it.
  ///
  /// @param logged hears of each folder that may have the log of a [LakeFormat]
  List<StoredFile> filesOf(Entry entry, Consumer<Folder> logged) {
    List<StoredFile> files = new ArrayList<>();
    collect(entry, logged, files);
    return files;
  }

  private void collect(Entry entry, Consumer<Folder> logged, List<StoredFile> files) {
    switch (entry) {
      case StoredFile file -> files.add(file);
      case Folder folder -> {
        Set<String> documents = new HashSet<>();
        Predicate<String> wanted =
            name -> {
              if (claims.contains(name)) {
                documents.add(name);
              }
              if (LakeFormat.mayBeLog(name)) {
                logged.accept(folder);
              }
              return isVisible(name);
            };
        List<Entry> children = folder.list(wanted);
        if (documents.isEmpty()) {
          children.forEach(child -> collect(child, logged, files));
        } else {
          files.add(ClaimedFolder.of(folder, claims));
        }
      }
    }
  }

  /// The files that match. Wildcards never match an ignored name.
  ///
  /// @param inFolders which files count when the glob names a whole folder
  /// @param passedOver hears the path of each folder that matches but is not read
  /// @throws IsinglassException `FORBIDDEN_PATH`, or `VALIDATION` if there is none
  List<StoredFile> glob(
      Folder root, String glob, Predicate<StoredFile> inFolders, Consumer<String> passedOver) {
    List<String> parts = split(glob);
    List<Entry> reached = List.of(root);
    for (int part = 0; part < parts.size(); part++) {
      Map<String, Entry> next = new HashMap<>();
      for (Entry entry : reached) {
        // It may stand for a folder of data, unless its name is that of a file.
        if (entry instanceof UnreachableFile unreachable
            && (!isFileName.test(entry.name())
                || new NamePattern(parts.get(part - 1)).isLiteral())) {
          throw unreachable.failure();
        }
        if (entry instanceof Folder folder) {
          step(folder, parts.get(part), part == parts.size() - 1, next);
        }
      }
      reached = List.copyOf(next.values());
    }
    // Beside files, `obs/*` means those files; but Spark names its folders as if they were files.
    boolean onlyFolders = reached.stream().allMatch(Folder.class::isInstance);
    List<StoredFile> files = new ArrayList<>();
    for (Entry entry : reached) {
      if (entry instanceof StoredFile file) {
        files.add(file);
      } else if (onlyFolders || isFileName.test(entry.name())) {
        filesOf(entry, _ -> {}).stream().filter(inFolders).forEach(files::add);
      } else {
        passedOver.accept(entry.path() + "/");
      }
    }
    if (files.isEmpty()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "No file in the data folder matches '" + glob + "'");
    }
    return files;
  }

  private void step(Folder folder, String part, boolean last, Map<String, Entry> reached) {
    if (part.equals(ANY_FOLDERS)) {
      if (reached.put(folder.path(), folder) == null && !last) {
        for (Entry child : folder.list(this::isVisible)) {
          if (child instanceof Folder subfolder) {
            step(subfolder, part, false, reached);
          } else if (child instanceof UnreachableFile) {
            reached.put(child.path(), child);
          }
        }
      }
      return;
    }
    NamePattern pattern = new NamePattern(part);
    Optional<Entry> exact = folder.child(part).filter(e -> pattern.isLiteral() || exists(e));
    List<Entry> matches =
        exact.isPresent() || pattern.isLiteral()
            ? exact.stream().toList()
            : folder.list(name -> pattern.matches(name) && isVisible(name));
    matches.forEach(entry -> reached.put(entry.path(), entry));
  }

  /// Looking a pattern up as a name can fail for its own sake: it may be too long for one.
  private static boolean exists(Entry entry) {
    return !(entry instanceof UnreachableFile);
  }

  private List<String> split(String glob) {
    String relative = glob.startsWith(dataFolder) ? glob.substring(dataFolder.length()) : glob;
    if (relative.startsWith("/") || relative.contains("://")) {
      throw outside(glob);
    }
    List<String> parts = new ArrayList<>();
    for (String part : relative.split("/", -1)) {
      if (part.equals("..")) {
        if (parts.isEmpty()) {
          throw outside(glob);
        }
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        boolean repeated =
            part.equals(ANY_FOLDERS) && !parts.isEmpty() && parts.getLast().equals(part);
        if (!repeated) {
          parts.add(part);
        }
      }
    }
    return parts;
  }

  private static IsinglassException outside(String glob) {
    return new IsinglassException(
        ErrorCode.FORBIDDEN_PATH,
        "The path '" + glob + "' is outside the data folder; give a path relative to it");
  }
}
