package dev.isinglass.storage.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The page indexes and bloom filters that queries have asked for lately. A damaged one counts as
/// absent: the rows are then read, and tell the truth.
final class Indexes {
  private static final long CACHE_BYTES = 16 << 20;
  private static final int BYTES_PER_ENTRY = 200;

  /// A footer's own number, not the footer, which the cache would keep alive.
  private record Key(long footer, int rowGroup, int leaf) {}

  private final Cache<Key, List<RowGroup.Page>> pages =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES / BYTES_PER_ENTRY)
          .weigher((Key _, List<RowGroup.Page> found) -> 1 + found.size())
          .build();
  private final Cache<Key, Optional<BloomFilter>> filters =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .weigher(
              (Key _, Optional<BloomFilter> found) ->
                  BYTES_PER_ENTRY + found.map(BloomFilter::bytes).orElse(0))
          .build();

  List<RowGroup.Page> pages(ParquetFile file, int rowGroup, Leaf leaf) {
    Chunk chunk = file.chunks().chunk(rowGroup, leaf);
    if (chunk.columnIndex().length() <= 0 || chunk.offsetIndex().length() <= 0) {
      return List.of();
    }
    return pages.get(
        key(file, rowGroup, leaf),
        _ -> {
          StatedSummary whole = file.chunks().summary(rowGroup, leaf);
          return read(file, open -> PageIndex.read(open, leaf, chunk, file.rows(rowGroup), whole))
              .orElse(List.of());
        });
  }

  boolean mightContain(ParquetFile file, int rowGroup, Leaf leaf, Object value) {
    long offset = file.chunks().chunk(rowGroup, leaf).bloomOffset();
    return offset <= 0
        || filters
            .get(key(file, rowGroup, leaf), _ -> read(file, open -> BloomFilter.read(open, offset)))
            .map(filter -> filter.mightContain(leaf, value))
            .orElse(true);
  }

  private static Key key(ParquetFile file, int rowGroup, Leaf leaf) {
    return new Key(file.chunks().identity(), rowGroup, leaf.index());
  }

  private static <T> Optional<T> read(ParquetFile file, Function<OpenFile, T> parse) {
    try (OpenFile open = file.stored().open()) {
      return Optional.of(parse.apply(open));
    } catch (MalformedFileException _) {
      return Optional.empty();
    }
  }
}
