package dev.isinglass.http.access;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/// The named tokens. Only their digests are kept, and all are compared in full on every request, so
/// the time taken tells nothing of a token, its length or its place in the list.
final class Tokens {
  private static final Pattern SENDABLE = Pattern.compile("[!-~]+");

  private final Map<String, byte[]> digests = new LinkedHashMap<>();

  Tokens(String adminToken, Map<String, String> queryTokens) {
    add(Caller.ADMIN, adminToken);
    queryTokens.forEach(
        (name, token) -> {
          if (name.equals(Caller.ADMIN) || name.equals(Caller.ANONYMOUS)) {
            throw new ConfigurationException("A query token cannot be named " + name);
          }
          add(name, token);
        });
  }

  Optional<String> nameOf(String token) {
    byte[] offered = DigestUtils.sha256(token);
    String found = null;
    for (Map.Entry<String, byte[]> entry : digests.entrySet()) {
      if (MessageDigest.isEqual(entry.getValue(), offered)) {
        found = entry.getKey();
      }
    }
    return Optional.ofNullable(found);
  }

  boolean hasName(String name) {
    return digests.containsKey(name);
  }

  private void add(String name, String token) {
    if (!SENDABLE.matcher(token).matches()) {
      throw new ConfigurationException(
          "The token of %s must be printable ASCII without spaces".formatted(name));
    }
    Optional<String> twin = nameOf(token);
    if (twin.isPresent()) {
      throw new ConfigurationException(
          "%s and %s have the same token; give each its own".formatted(twin.get(), name));
    }
    digests.put(name, DigestUtils.sha256(token));
  }
}
