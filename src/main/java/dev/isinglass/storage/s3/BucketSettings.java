package dev.isinglass.storage.s3;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// How to reach a store.
///
/// @param endpoint the URL of a compatible store, which is addressed by path; null for Amazon S3
/// @param connections the most requests under way at once
/// @param attempts how often a request is made before it fails
/// @param timeout how long a connection may stay silent
public record BucketSettings(
    @Nullable String endpoint,
    String region,
    BucketCredentials credentials,
    int connections,
    int attempts,
    Duration timeout) {
  public static final BucketSettings DEFAULT =
      new BucketSettings(
          null, "us-east-1", BucketCredentials.ANONYMOUS, 64, 8, Duration.ofSeconds(20));

  public BucketSettings {
    if (endpoint != null && !isPlainUrl(endpoint)) {
      // Not quoted, since it may hold a password.
      throw new IllegalArgumentException(
          "isinglass.s3.endpoint is a URL such as https://host:9000, with no user and no query");
    }
    if (!region.matches("[\\w.-]+")) {
      throw new IllegalArgumentException("isinglass.s3.region is a name such as eu-west-1");
    }
    if (connections < 1 || attempts < 1 || timeout.toMillis() < 1) {
      throw new IllegalArgumentException(
          "isinglass.s3.connections, .attempts and .timeout must be above zero");
    }
  }

  private static boolean isPlainUrl(String text) {
    try {
      URI url = new URI(text);
      return text.matches("https?://[^@?#]+") && url.getHost() != null;
    } catch (URISyntaxException _) {
      return false;
    }
  }
}
