package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.index.FolderFilter.Need;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/// A path with wildcards, which never match an ignored name. However many `**` it has, each folder
/// is listed at most once.
final class Glob {
  private static final String ANY_FOLDERS = "**";

  private final List<NamePattern> parts = new ArrayList<>();
  private final FileFinder names;

  /// Takes the text apart.
  ///
  /// @param location of the data folder, with which the text may start
  /// @throws IsinglassException `FORBIDDEN_PATH`
  Glob(String text, String location, FileFinder names) {
    this.names = names;
    String relative =
        text.startsWith(location + "/") ? text.substring(location.length() + 1) : text;
    if (relative.startsWith("/") || relative.contains("://")) {
      throw outside(text);
    }
    for (String part : relative.split("/", -1)) {
      if (part.equals("..")) {
        if (parts.isEmpty()) {
          throw outside(text);
        }
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        boolean repeated = part.equals(ANY_FOLDERS) && isAnyFolders(parts.size() - 1);
        if (!repeated) {
          parts.add(new NamePattern(part));
        }
      }
    }
  }

  /// Hands over the files and folders that match, in any order.
  ///
  /// @param needs is asked before a folder is looked into
  void match(Folder root, Function<Folder, Need> needs, Consumer<Entry> matches) {
    BitSet first = new BitSet();
    first.set(0);
    new Walk(needs, matches).visit(root, first);
  }

  private boolean isAnyFolders(int part) {
    return part >= 0 && part < parts.size() && parts.get(part).pattern().equals(ANY_FOLDERS);
  }

  private static IsinglassException outside(String glob) {
    return new IsinglassException(
        ErrorCode.FORBIDDEN_PATH,
        "The path '" + glob + "' is outside the data folder; give a path relative to it");
  }

  private final class Walk {
    private final Function<Folder, Need> needs;
    private final Consumer<Entry> matches;

    Walk(Function<Folder, Need> needs, Consumer<Entry> matches) {
      this.needs = needs;
      this.matches = matches;
    }

    /// Follows all the ways to match an entry at once.
    ///
    /// @param matched for each way, how many parts the entry's path uses up
    void visit(Entry entry, BitSet matched) {
      for (int part = matched.nextSetBit(0); part >= 0; part = matched.nextSetBit(part + 1)) {
        if (part < parts.size() && entry instanceof UnreachableFile unreachable) {
          refuseIfFolder(unreachable, parts.get(part - 1).isLiteral());
        }
        if (entry instanceof Folder && isAnyFolders(part)) {
          matched.set(part + 1);
        }
      }
      if (matched.get(parts.size())) {
        matches.accept(entry);
      }
      // A closing ** stands for the folder that it is in.
      matched.clear(parts.size() - (isAnyFolders(parts.size() - 1) ? 1 : 0), parts.size() + 1);
      if (entry instanceof Folder folder && !matched.isEmpty()) {
        Need need = needs.apply(folder);
        int last = parts.size() - 1;
        if (need == Need.ALL
            && matched.nextSetBit(0) == last - 1
            && isAnyFolders(last - 1)
            && !parts.get(last).isLiteral()) {
          findAtAnyDepth(folder, parts.get(last));
        } else if (need != Need.NONE) {
          enter(folder, matched);
        }
      }
    }

    /// It may stand for a folder of data, unless a wildcard met it and its name is that of a file.
    private void refuseIfFolder(UnreachableFile entry, boolean spelledOut) {
      if (spelledOut || !names.isFileName(entry.name())) {
        throw entry.failure();
      }
    }

    private void enter(Folder folder, BitSet matched) {
      Map<String, Entry> spelledOut = new LinkedHashMap<>();
      Map<String, BitSet> spelledBy = new HashMap<>();
      BitSet wildcards = new BitSet();
      for (int part = matched.nextSetBit(0); part >= 0; part = matched.nextSetBit(part + 1)) {
        NamePattern pattern = parts.get(part);
        // Looking a pattern up as a name can fail for its own sake: it may be too long for one.
        Entry exact = isAnyFolders(part) ? null : folder.child(pattern.pattern()).orElse(null);
        if (exact != null && (pattern.isLiteral() || !(exact instanceof UnreachableFile))) {
          spelledOut.put(exact.name(), exact);
          spelledBy.computeIfAbsent(exact.name(), _ -> new BitSet()).set(part + 1);
        } else if (!pattern.isLiteral()) {
          wildcards.set(part);
        }
      }
      if (!wildcards.isEmpty()) {
        folder.list(
            name ->
                wildcards.stream().anyMatch(part -> parts.get(part).matches(name))
                    && names.isVisible(name),
            child -> {
              BitSet next = spelledBy.getOrDefault(child.name(), new BitSet());
              spelledOut.remove(child.name());
              wildcards.stream()
                  .filter(part -> parts.get(part).matches(child.name()))
                  .forEach(part -> advance(part, child, next));
              visit(child, next);
            });
      }
      spelledOut.forEach((name, child) -> visit(child, spelledBy.getOrDefault(name, new BitSet())));
    }

    private void advance(int part, Entry child, BitSet next) {
      if (!isAnyFolders(part) || child instanceof UnreachableFile) {
        next.set(part + 1);
      } else if (child instanceof Folder) {
        next.set(part);
      }
    }

    /// The usual `**/*.parquet`, from one flat listing.
    private void findAtAnyDepth(Folder start, NamePattern pattern) {
      // The matching folders around the present name. Listings finish a folder before the next.
      Deque<String> reported = new ArrayDeque<>(List.of(start.path()));
      start.walk(
          (folder, name) -> {
            if (folder.path().equals(start.path()) || !pattern.matches(folder.name())) {
              return names.isVisible(name);
            }
            while (reported.size() > 1
                && !(folder.path() + "/").startsWith(reported.getLast() + "/")) {
              reported.removeLast();
            }
            if (!reported.getLast().equals(folder.path())) {
              reported.add(folder.path());
              matches.accept(folder);
            }
            return !names.isFileName(folder.name()) && names.isVisible(name);
          },
          file -> {
            if (file instanceof UnreachableFile unreachable) {
              refuseIfFolder(unreachable, false);
            }
            if (pattern.matches(file.name())) {
              matches.accept(file);
            }
          });
    }
  }
}
