package dev.isinglass.http.lifecycle;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.storage.s3.BucketCredentials;
import dev.isinglass.storage.s3.BucketSettings;
import dev.isinglass.storage.s3.BucketStore;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.lang.System.Logger.Level;

/// Opens the bucket that the settings name.
final class Buckets {
  private static final System.Logger LOG = System.getLogger(Buckets.class.getName());

  private Buckets() {}

  /// A bucket that cannot be read is logged, but does not stop the start: it may be back soon.
  static BucketStore open(String url, Settings.Bucket set) {
    BucketSettings usual = BucketSettings.DEFAULT;
    BucketStore store;
    try {
      store =
          new BucketStore(
              url,
              new BucketSettings(
                  set.endpoint().orElse(null),
                  set.region().orElse(usual.region()),
                  credentials(set),
                  set.connections().orElse(usual.connections()),
                  set.attempts().orElse(usual.attempts()),
                  set.timeout().orElse(usual.timeout())));
    } catch (IllegalArgumentException wrong) {
      throw new ConfigurationException("The bucket cannot be served: " + wrong.getMessage());
    }
    Thread.startVirtualThread(() -> probe(store));
    return store;
  }

  private static BucketCredentials credentials(Settings.Bucket set) {
    boolean hasKeys = set.accessKey().isPresent() || set.secretKey().isPresent();
    if (set.credentials().isEmpty()) {
      return hasKeys
          ? BucketCredentials.keys(set.accessKey().orElse(""), set.secretKey().orElse(""))
          : BucketCredentials.ANONYMOUS;
    }
    if (hasKeys || !set.credentials().get().equals("default-chain")) {
      throw new IllegalArgumentException(
          "isinglass.s3.credentials can only be default-chain, and then no keys are given");
    }
    return BucketCredentials.DEFAULT_CHAIN;
  }

  private static void probe(BucketStore store) {
    try {
      if (store.isEmpty()) {
        LOG.log(Level.WARNING, "There are no objects under " + store.location() + "/");
      }
    } catch (IsinglassException failure) {
      LOG.log(Level.WARNING, failure.detail());
    }
  }
}
