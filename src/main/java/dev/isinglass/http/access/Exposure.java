package dev.isinglass.http.access;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Who can reach the server, and what follows from that.
///
/// @param host the address that the server listens on
/// @param allowedHosts the names, with or without a port, that a proxy serves it under
record Exposure(String host, boolean loopback, List<String> allowedHosts) {
  private static final Pattern LOOPBACK_NAME =
      Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern PORT = Pattern.compile(":\\d*$");
  private static final Pattern SCHEME = Pattern.compile("^https?://");

  static Exposure of(String host, List<String> allowedHosts) {
    try {
      return new Exposure(
          lower(host),
          InetAddress.getByName(host).isLoopbackAddress(),
          allowedHosts.stream().map(Exposure::lower).toList());
    } catch (UnknownHostException e) {
      throw new ConfigurationException("Cannot listen on " + host + ": there is no such host");
    }
  }

  /// Whether callers without a token may query.
  ///
  /// @throws ConfigurationException if others can reach the server and nothing says who may query
  boolean allowsAnonymous(Optional<Boolean> setting, boolean hasQueryTokens) {
    if (setting.isPresent() || hasQueryTokens) {
      return setting.orElse(false);
    }
    if (loopback && allowedHosts.isEmpty()) {
      return true;
    }
    throw new ConfigurationException(
        (loopback ? "isinglass.allowed-hosts" : "Listening on " + host)
            + " lets other machines reach this server. Give it a query token"
            + " (ISINGLASS_TOKENS_NAME=SECRET), or let anyone query (ISINGLASS_ANONYMOUS=true).");
  }

  /// A page that points its own DNS name at this machine still sends that name as `Host`.
  boolean acceptsHost(@Nullable String header) {
    if (header == null || (!loopback && allowedHosts.isEmpty())) {
      return true;
    }
    String authority = lower(header);
    String name = withoutPort(authority);
    return LOOPBACK_NAME.matcher(name).matches() || name.equals(host) || isListed(authority);
  }

  /// Only pages that this server served may call it; another port of this machine is another site.
  boolean acceptsOrigin(String origin, @Nullable String hostHeader) {
    String authority = SCHEME.matcher(lower(origin)).replaceFirst("");
    return !authority.equals(lower(origin))
        && (authority.equalsIgnoreCase(hostHeader) || isListed(authority));
  }

  private boolean isListed(String authority) {
    return allowedHosts.contains(authority) || allowedHosts.contains(withoutPort(authority));
  }

  private static String withoutPort(String authority) {
    return PORT.matcher(authority).replaceFirst("");
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
