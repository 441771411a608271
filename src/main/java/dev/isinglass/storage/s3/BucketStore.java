package dev.isinglass.storage.s3;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.Traffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The objects under one prefix of a bucket. Making one sends no request.
public final class BucketStore implements FileStore {
  private static final String SCHEME = "s3://";
  private static final Pattern URL = Pattern.compile(SCHEME + "(\\w[\\w.-]*)(?:/(.*?))?/*");

  private final String location;
  private final BucketClient client;
  private final BucketSettings settings;

  /// @param url `s3://BUCKET` or `s3://BUCKET/PREFIX`, in which the prefix is a folder
  /// @throws IllegalArgumentException for any other text
  public BucketStore(String url, BucketSettings settings) {
    Matcher parts = URL.matcher(url);
    String prefix = !parts.matches() ? ".." : parts.group(2) == null ? "" : parts.group(2);
    if (!prefix.isEmpty() && !isPlain(prefix)) {
      // Not quoted, since it may hold a password.
      throw new IllegalArgumentException(
          "a bucket is named as s3://BUCKET/PREFIX, with no keys and no empty, . or .. part");
    }
    String bucket = parts.group(1);
    this.location = SCHEME + bucket + (prefix.isEmpty() ? "" : "/" + prefix);
    this.client = new BucketClient(bucket, prefix.isEmpty() ? "" : prefix + "/", settings);
    this.settings = settings;
  }

  public static boolean isBucket(String location) {
    return location.startsWith(SCHEME);
  }

  /// Stores and proxies differ on what a key with an empty, `.` or `..` part means, and some would
  /// leave the prefix. No such key is ever requested.
  static boolean isPlain(String path) {
    return Arrays.stream(path.split("/", -1))
        .noneMatch(name -> name.isEmpty() || name.equals(".") || name.equals(".."));
  }

  /// Whether the prefix has no objects, from one request.
  ///
  /// @throws IsinglassException `UNAVAILABLE`, with the cause
  public boolean isEmpty() {
    return client.list("", /* oneLevel= */ true, 1, null).isEmpty();
  }

  public BucketSettings settings() {
    return settings;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public Folder root() {
    return new BucketFolder(client, "");
  }

  @Override
  public StoredFile file(String path, long size, String version) {
    if (!isPlain(path)) {
      throw new IsinglassException(
          ErrorCode.FORBIDDEN_PATH, "The path '" + path + "' is outside the data folder");
    }
    return new BucketFile(client, path, size, version);
  }

  @Override
  public Optional<Entry> find(String path) {
    int slash = path.lastIndexOf('/');
    if (!isPlain(path)) {
      return path.isEmpty() ? Optional.of(root()) : Optional.empty();
    }
    return new BucketFolder(client, path.substring(0, Math.max(0, slash)))
        .child(path.substring(slash + 1));
  }

  /// Half of the connections, so that one table's indexing or one scan leaves room for others.
  @Override
  public int concurrency() {
    return Math.ceilDiv(settings.connections(), 2);
  }

  @Override
  public Duration freshness() {
    return Duration.ofSeconds(60);
  }

  @Override
  public Optional<Traffic> traffic() {
    return Optional.of(client.traffic());
  }

  @Override
  public void close() {
    client.close();
  }
}
