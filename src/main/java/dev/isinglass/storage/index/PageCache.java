package dev.isinglass.storage.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/// The part of all indexes that is decoded on the heap, within one bound.
public final class PageCache {
  private static final AtomicLong OWNERS = new AtomicLong();

  private final Cache<Key, Weighed<?>> pages;

  /// A value, and roughly the heap that it keeps alive.
  public record Weighed<T>(T value, long bytes) {}

  private record Key(long owner, Object page) {}

  public PageCache(long bytes) {
    pages =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(bytes)
            .weigher((Key _, Weighed<?> page) -> Math.clamp(page.bytes(), 256, Integer.MAX_VALUE))
            .build();
  }

  /// A number for something that has pages. Unlike a reference, it does not keep that alive.
  public static long newOwner() {
    return OWNERS.incrementAndGet();
  }

  /// Threads may decode a page twice, which lets one page be made of others.
  ///
  /// @param page tells the owner's pages apart, and fixes their type
  @SuppressWarnings("unchecked")
  public <T> T get(long owner, Object page, Supplier<Weighed<T>> decoder) {
    Key key = new Key(owner, page);
    Weighed<T> known = (Weighed<T>) pages.getIfPresent(key);
    if (known == null) {
      known = decoder.get();
      pages.put(key, known);
    }
    return known.value();
  }
}
