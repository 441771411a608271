package dev.isinglass.postgres;

import java.net.InetSocketAddress;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/// Where a [PostgresServer] listens, and whom it lets in.
///
/// @param tls null to offer none
/// @param connections how many clients may be logged in; as many more may be logging in
/// @param loginTime how long a client has to log in
/// @param stalledWrite how long a client may leave a result unread
public record PostgresOptions(
    InetSocketAddress address,
    Passwords passwords,
    @Nullable SSLContext tls,
    boolean requiresTls,
    int connections,
    Duration loginTime,
    Duration stalledWrite) {
  public PostgresOptions {
    if (connections < 1 || !loginTime.isPositive() || !stalledWrite.isPositive()) {
      throw new IllegalArgumentException("The limits of connections must be positive");
    }
    if (requiresTls && tls == null) {
      throw new IllegalArgumentException("TLS is required, but there is no certificate");
    }
  }
}
