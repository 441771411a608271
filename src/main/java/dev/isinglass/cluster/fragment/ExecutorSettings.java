package dev.isinglass.cluster.fragment;

import dev.isinglass.offload.OffloadSettings;
import dev.isinglass.plugin.PluginOptions;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.s3.BucketSettings;
import dev.isinglass.storage.s3.BucketStore;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// How an executor sets up its engine. This holds secrets: the bucket's keys, and plugins'
/// settings.
///
/// @param location a folder's absolute path, or a bucket's URL
/// @param excluded as [LocalStore#excluded]
/// @param bucket null for a folder
/// @param memory the bytes that all tasks of one executor may hold off the heap
public record ExecutorSettings(
    String location,
    @Nullable String excluded,
    @Nullable BucketSettings bucket,
    PluginOptions plugins,
    OffloadSettings offload,
    long memory) {
  /// The name under which they are published.
  public static final String NAME = "settings";

  /// For the data of `store`.
  ///
  /// @throws IllegalArgumentException for a store that another process could not open
  public static ExecutorSettings of(
      FileStore store, PluginOptions plugins, OffloadSettings offload, long memory) {
    return switch (store) {
      case BucketStore remote ->
          new ExecutorSettings(store.location(), null, remote.settings(), plugins, offload, memory);
      case LocalStore(Path _, Path hidden) ->
          new ExecutorSettings(
              store.location(),
              hidden == null ? null : hidden.toAbsolutePath().toString(),
              null,
              plugins,
              offload,
              memory);
      default -> throw new IllegalArgumentException("A cluster can read only a folder or a bucket");
    };
  }

  public FileStore openStore() {
    return bucket == null
        ? new LocalStore(Path.of(location), excluded == null ? null : Path.of(excluded))
        : new BucketStore(location, bucket);
  }

  @Override
  public String toString() {
    return "the executors' settings for " + location;
  }
}
