package dev.isinglass.storage.s3;

import com.google.common.base.Suppliers;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.RemoteFile;
import dev.isinglass.storage.file.Requester;
import dev.isinglass.storage.file.Traffic;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/// The two requests that are made of a bucket. Paths are relative to the served prefix.
final class BucketClient implements AutoCloseable {
  private static final int BUFFER = 64 << 10;

  private final String bucket;
  private final String prefix;
  private final BucketSettings settings;
  private final BucketFailures failures;
  private final BucketRequests requests;

  /// Built on first use, since that takes a second.
  private final Supplier<S3Client> sdk = Suppliers.memoize(this::connect);

  /// Part of a listing.
  ///
  /// @param next what to ask for the following part with; null at the end
  record Page(List<BucketFile> files, Set<String> folders, @Nullable String next) {
    boolean isEmpty() {
      return files.isEmpty() && folders.isEmpty() && next == null;
    }
  }

  /// @param prefix empty, or with a closing slash
  BucketClient(String bucket, String prefix, BucketSettings settings) {
    this.bucket = bucket;
    this.prefix = prefix;
    this.settings = settings;
    this.failures = new BucketFailures(bucket, settings);
    this.requests = new BucketRequests(settings, failures);
  }

  /// Everything is explicit, because the SDK's defaults read `~/.aws` and call a metadata address.
  private S3Client connect() {
    // The JDK keeps only five idle connections otherwise, and each new one costs a handshake.
    System.getProperties().putIfAbsent("http.maxConnections", "" + settings.connections());
    S3ClientBuilder builder =
        S3Client.builder()
            .region(Region.of(settings.region()))
            .credentialsProvider(settings.credentials().provider())
            .defaultsMode(DefaultsMode.STANDARD)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(
                configuration ->
                    configuration
                        .defaultProfileFile(ProfileFile.aggregator().build())
                        .retryStrategy(AwsRetryStrategy.doNotRetry()))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .proxyConfiguration(
                        proxy ->
                            proxy
                                .useEnvironmentVariablesValues(false)
                                .useSystemPropertyValues(false))
                    .connectionTimeout(settings.timeout())
                    .socketTimeout(settings.timeout()));
    if (settings.endpoint() != null) {
      builder.endpointOverride(URI.create(settings.endpoint())).forcePathStyle(true);
    }
    return builder.build();
  }

  String key(String path) {
    return prefix + path;
  }

  Traffic traffic() {
    return requests.traffic();
  }

  /// What has a path that starts with `start`.
  Page list(String start, boolean oneLevel, int most, @Nullable String next) {
    String keys = key(start);
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(bucket)
            .prefix(keys)
            .delimiter(oneLevel ? "/" : null)
            .maxKeys(most)
            .continuationToken(next)
            .encodingType(EncodingType.URL)
            .build();
    return requests.send(null, () -> page(sdk.get().listObjectsV2(request), keys, next));
  }

  private Page page(ListObjectsV2Response response, String keys, @Nullable String asked)
      throws IOException {
    // A listing that passed for whole would leave rows out of an answer.
    String next = response.nextContinuationToken();
    if (response.isTruncated() == null
        || (response.isTruncated() && (next == null || next.equals(asked)))) {
      throw new IOException("its answer is not a whole listing");
    }
    if (response.contents().stream().anyMatch(it -> it.eTag() == null || it.size() == null)) {
      throw failures.unavailable("its listings lack sizes or ETags");
    }
    return new Page(
        response.contents().stream()
            .filter(it -> it.key().startsWith(keys))
            .map(it -> new BucketFile(this, path(it.key()), it.size(), unquoted(it.eTag())))
            .toList(),
        response.commonPrefixes().stream()
            .map(CommonPrefix::prefix)
            .filter(folder -> folder.startsWith(keys) && folder.length() > prefix.length())
            .map(folder -> path(folder).replaceFirst("/\\z", ""))
            .collect(Collectors.toUnmodifiableSet()),
        response.isTruncated() ? next : null);
  }

  /// After a cut connection it goes on where it was.
  void get(BucketFile file, long position, long length, RemoteFile.Receiver receiver) {
    Traffic own = Requester.current().traffic();
    AtomicLong received = new AtomicLong();
    BucketRequests.Attempt<Long> attempt =
        () -> {
          try (ResponseInputStream<GetObjectResponse> body =
              open(file, position + received.get(), position + length)) {
            byte[] buffer = new byte[(int) Math.min(BUFFER, length)];
            for (long left; (left = length - received.get()) > 0; ) {
              int count = body.readNBytes(buffer, 0, (int) Math.min(buffer.length, left));
              if (count == 0) {
                throw new EOFException("the connection was cut");
              }
              receiver.accept(received.getAndAdd(count), buffer, count);
              own.countBytes(count);
              traffic().countBytes(count);
            }
          }
          return length;
        };
    var _ = requests.send(file.path(), () -> received.get() < length ? attempt.run() : length);
  }

  private ResponseInputStream<GetObjectResponse> open(BucketFile file, long from, long to)
      throws IOException {
    String range = from + "-" + (to - 1);
    ResponseInputStream<GetObjectResponse> body =
        sdk.get()
            .getObject(
                GetObjectRequest.builder()
                    .bucket(bucket)
                    .key(key(file.path()))
                    .range("bytes=" + range)
                    .ifMatch('"' + file.version() + '"')
                    .build());
    // Not every store or proxy heeds both conditions.
    GetObjectResponse response = body.response();
    boolean same = file.version().equals(unquoted(Objects.toString(response.eTag(), "")));
    boolean asked =
        response.contentRange() == null
            ? from == 0
            : response.contentRange().startsWith("bytes " + range + "/");
    if (same && asked) {
      return body;
    }
    body.abort();
    body.close();
    throw same || response.eTag() == null
        ? failures.unavailable("it did not answer with the range and version that were asked for")
        : BucketFailures.badFile(file.path(), FileStore.CHANGED);
  }

  private String path(String key) {
    return key.substring(prefix.length());
  }

  private static String unquoted(String tag) {
    return tag.replace("\"", "");
  }

  /// The SDK's client holds nothing to close: idle connections are the JDK's.
  @Override
  public void close() {
    requests.close();
  }
}
