package dev.isinglass.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes tables of listings, and keeps them while the listings stay the same.
///
/// Only tables are held strongly, and weighed with their files' metadata, so one bound covers both.
/// A table that has changed, or a glob over the same files, finds that metadata through weak
/// references and reads only what is new.
final class TableCache {
  private static final int BYTES_PER_FILE = 1_024;

  private final Formats formats;
  private final Cache<Source, Loaded> tables;
  private final Cache<FileKey, FileContents> contents =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  /// What a query asked for.
  ///
  /// @param format of all the files; null to go by each file's name
  record Source(String name, @Nullable FileFormat format, Map<String, String> options) {}

  private record FileKey(StoredFile file, FileFormat format, Map<String, String> options) {}

  /// The files of a listing, and the table that they make.
  static final class Loaded {
    private final String name;
    private final List<StoredFile> listing;
    private final List<String> passedOver;
    private final List<SourceFile> files;
    private final boolean reusable;
    private final Map<Boolean, MergedTable> merged = new ConcurrentHashMap<>();

    private Loaded(
        String name,
        List<StoredFile> listing,
        List<String> passedOver,
        List<SourceFile> files,
        boolean settled) {
      this.passedOver = passedOver;
      this.name = name;
      this.listing = listing;
      this.files = files;
      // Damage may pass without the file changing: a permission, a shortage of descriptors.
      this.reusable = settled && files.stream().allMatch(file -> file.damage() == null);
    }

    /// By path.
    List<SourceFile> files() {
      return files;
    }

    /// The paths of the files that are of no known format.
    List<String> otherFiles() {
      Set<String> read = files.stream().map(SourceFile::path).collect(Collectors.toSet());
      return Stream.concat(listing.stream().map(Entry::path), passedOver.stream())
          .filter(path -> !read.contains(path))
          .distinct()
          .sorted()
          .toList();
    }

    MergedTable table(boolean skipDamaged) {
      return merged.computeIfAbsent(
          skipDamaged && !reusable, skip -> new MergedTable(name, files, otherFiles(), skip));
    }

    private int kibibytes() {
      long bytes = ((long) listing.size() + passedOver.size()) * BYTES_PER_FILE;
      for (SourceFile file : files) {
        bytes += file.contents() == null ? 0 : file.contents().heapBytes();
      }
      return Math.clamp(bytes >> 10, 1, Integer.MAX_VALUE);
    }
  }

  TableCache(Formats formats, long maximumBytes) {
    this.formats = formats;
    this.tables =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maximumBytes >> 10)
            .weigher((Source _, Loaded loaded) -> loaded.kibibytes())
            .build();
  }

  /// @param listing in any order, and perhaps with repeats. An unchanged folder lists in the same
  ///     order each time, which spares sorting it for the comparison.
  /// @param passedOver the paths of files of no known format that the listing leaves out
  Loaded load(Source source, List<StoredFile> listing, List<String> passedOver, Waiting waiting) {
    Loaded known = tables.getIfPresent(source);
    if (known != null
        && known.reusable
        && known.listing.equals(listing)
        && known.passedOver.equals(passedOver)) {
      return known;
    }
    return waiting.await(() -> read(source, listing, passedOver));
  }

  private Loaded read(Source source, List<StoredFile> listing, List<String> passedOver) {
    boolean settled = listing.stream().allMatch(StoredFile::isSettled);
    Map<String, StoredFile> byPath = new TreeMap<>();
    listing.forEach(file -> byPath.put(file.path(), file));
    Map<Boolean, List<StoredFile>> kinds =
        byPath.values().stream()
            .collect(
                Collectors.partitioningBy(
                    file -> source.format() == null && formats.holdsArrays(file)));
    List<SourceFile> files = describe(kinds.getOrDefault(false, List.of()), source);
    Predicate<SourceFile> ofArrays =
        file -> source.format() == null && file.format().kind().holdsArrays();
    if (files.stream()
        .allMatch(file -> ofArrays.test(file) || file.stored() instanceof UnreachableFile)) {
      files =
          Stream.concat(
                  files.stream(), describe(kinds.getOrDefault(true, List.of()), source).stream())
              .sorted(Comparator.comparing(SourceFile::path))
              .toList();
    } else {
      files = files.stream().filter(ofArrays.negate()).toList();
    }
    Loaded loaded = new Loaded(source.name(), listing, passedOver, files, settled);
    tables.put(source, loaded);
    return loaded;
  }

  private List<SourceFile> describe(List<StoredFile> files, Source source) {
    return files.parallelStream().flatMap(file -> describe(file, source).stream()).toList();
  }

  private Optional<SourceFile> describe(StoredFile file, Source source) {
    StorageFormat format =
        formats.of(source.format() == null ? FileFormat.PARQUET : source.format());
    try {
      Optional<StorageFormat> chosen =
          source.format() == null ? formats.of(file) : Optional.of(format);
      return chosen.map(
          found -> new SourceFile(file, found, contents(file, found, source.options()), null));
    } catch (RuntimeException failure) {
      IsinglassException damage = MalformedFileException.naming(file.path(), failure);
      if (damage.code() != ErrorCode.BAD_FILE && damage.code() != ErrorCode.FORBIDDEN_PATH) {
        throw damage;
      }
      return Optional.of(new SourceFile(file, format, null, damage));
    }
  }

  private FileContents contents(
      StoredFile file, StorageFormat format, Map<String, String> options) {
    if (file instanceof UnreachableFile unreachable) {
      throw unreachable.failure();
    }
    return file.isSettled()
        ? contents.get(
            new FileKey(file, format.kind(), options), _ -> format.describe(file, options))
        : format.describe(file, options);
  }
}
