package dev.isinglass.storage.s3;

import com.google.common.base.Utf8;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.s3.BucketClient.Page;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// The keys that start with a path and a slash.
record BucketFolder(BucketClient client, String path) implements Folder {
  private static final int PAGE = 1000;
  private static final int LONGEST_KEY = 1024;

  /// Enough to see a name among those that merely start with it, as a rule.
  private static final int NEIGHBOURS = 32;

  @Override
  public void list(Predicate<String> names, Consumer<Entry> entries) {
    forEachPage(
        /* oneLevel= */ true,
        page -> {
          for (BucketFile file : page.files()) {
            // Some writers stand an empty object beside each folder.
            boolean marker = file.size() == 0 && page.folders().contains(file.path());
            if (!marker && !isMarker(file) && names.test(file.name())) {
              entries.accept(checked(file));
            }
          }
          for (String folder : page.folders()) {
            if (!folder.isEmpty() && !folder.equals(path) && names.test(within(folder))) {
              entries.accept(
                  BucketStore.isPlain(folder) ? new BucketFolder(client, folder) : odd(folder));
            }
          }
        });
  }

  @Override
  public void walk(BiPredicate<Folder, String> wanted, Consumer<StoredFile> files) {
    // The folders around the last key, outermost first. The keys of a folder come together.
    List<Answer> answers = new ArrayList<>();
    forEachPage(
        /* oneLevel= */ false,
        page -> {
          for (BucketFile file : page.files()) {
            if (!isMarker(file) && isWanted(within(file.path()).split("/", -1), answers, wanted)) {
              files.accept(checked(file));
            }
          }
        });
  }

  private record Answer(String name, BucketFolder folder, boolean wanted) {}

  private boolean isWanted(
      String[] names, List<Answer> answers, BiPredicate<Folder, String> wanted) {
    BucketFolder parent = this;
    for (int depth = 0; depth < names.length - 1; depth++) {
      String name = names[depth];
      if (depth == answers.size() || !answers.get(depth).name().equals(name)) {
        answers.subList(depth, answers.size()).clear();
        BucketFolder folder = new BucketFolder(client, parent.prefix() + name);
        answers.add(new Answer(name, folder, wanted.test(parent, name)));
      }
      if (!answers.get(depth).wanted()) {
        return false;
      }
      parent = answers.get(depth).folder();
    }
    return wanted.test(parent, names[names.length - 1]);
  }

  @Override
  public Optional<Entry> child(String name) {
    String child = prefix() + name;
    if (name.contains("/")
        || !BucketStore.isPlain(child)
        || !StandardCharsets.UTF_8.newEncoder().canEncode(name)
        || Utf8.encodedLength(client.key(child)) >= LONGEST_KEY) {
      return Optional.empty();
    }
    Page page = client.list(child, /* oneLevel= */ true, NEIGHBOURS, null);
    Optional<BucketFile> file =
        page.files().stream().filter(found -> found.path().equals(child)).findAny();
    boolean folder =
        file.filter(found -> found.size() > 0).isEmpty()
            && (page.folders().contains(child)
                || (page.next() != null
                    && !client.list(child + "/", /* oneLevel= */ true, 1, null).isEmpty()));
    return folder ? Optional.of(new BucketFolder(client, child)) : file.map(Entry.class::cast);
  }

  private void forEachPage(boolean oneLevel, Consumer<Page> pages) {
    if (!path.isEmpty() && !BucketStore.isPlain(path)) {
      throw odd(path).failure();
    }
    String next = null;
    do {
      Page page = client.list(prefix(), oneLevel, PAGE, next);
      pages.accept(page);
      next = page.next();
    } while (next != null);
  }

  /// An object that only says that a folder is there.
  private static boolean isMarker(BucketFile file) {
    return file.name().isEmpty() || (file.size() == 0 && file.name().endsWith("_$folder$"));
  }

  private static StoredFile checked(BucketFile file) {
    return BucketStore.isPlain(file.path()) ? file : odd(file.path());
  }

  private static UnreachableFile odd(String path) {
    return new UnreachableFile(
        path, ErrorCode.FORBIDDEN_PATH, "its key has an empty, . or .. part; rename it");
  }

  private String prefix() {
    return path.isEmpty() ? "" : path + "/";
  }

  private String within(String below) {
    return below.substring(prefix().length());
  }
}
