package dev.isinglass.storage.s3;

import java.util.List;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/// What signs requests. Its text never shows a key.
public final class BucketCredentials {
  public static final BucketCredentials ANONYMOUS =
      new BucketCredentials("no keys", List.of(), () -> AnonymousCredentialsProvider.create());

  /// The SDK's own search, which reads the environment and `~/.aws` and may call a metadata
  /// address.
  public static final BucketCredentials DEFAULT_CHAIN =
      new BucketCredentials(
          "the default chain's keys",
          List.of("default-chain"),
          () -> DefaultCredentialsProvider.builder().build());

  private final String description;
  private final List<String> words;
  private final Supplier<AwsCredentialsProvider> provider;

  private BucketCredentials(
      String description, List<String> words, Supplier<AwsCredentialsProvider> provider) {
    this.words = words;
    this.description = description;
    this.provider = provider;
  }

  /// Blanks around a key, such as the line break of a file that held it, do not count.
  public static BucketCredentials keys(String accessKey, String secretKey) {
    if (!accessKey.strip().matches("\\p{Graph}+") || secretKey.isBlank()) {
      throw new IllegalArgumentException(
          "isinglass.s3.access-key and .secret-key are given together, each on one line");
    }
    return new BucketCredentials(
        "the configured keys",
        List.of(accessKey, secretKey),
        () ->
            StaticCredentialsProvider.create(
                AwsBasicCredentials.create(accessKey.strip(), secretKey.strip())));
  }

  /// The inverse of [#revealed].
  public static BucketCredentials of(List<String> revealed) {
    return switch (revealed.size()) {
      case 0 -> ANONYMOUS;
      case 1 -> DEFAULT_CHAIN;
      default -> keys(revealed.getFirst(), revealed.getLast());
    };
  }

  /// What another process needs to sign in the same way, keys included.
  public List<String> revealed() {
    return words;
  }

  AwsCredentialsProvider provider() {
    return provider.get();
  }

  @Override
  public String toString() {
    return description;
  }
}
