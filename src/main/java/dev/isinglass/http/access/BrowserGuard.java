package dev.isinglass.http.access;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.problem.Problem;
import dev.isinglass.http.settings.Settings;
import io.quarkus.vertx.http.security.CORS;
import io.quarkus.vertx.http.security.HttpSecurity;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.Set;

/// Keeps web pages of other sites from reaching the server through their visitor's browser.
@Singleton
public class BrowserGuard {
  private final Exposure exposure;
  private final Set<String> corsOrigins;

  BrowserGuard(Access access, Settings settings) {
    exposure = access.exposure();
    corsOrigins = settings.corsOrigins().orElse(Set.of());
  }

  static void allowCors(@Observes HttpSecurity security, Settings settings) {
    settings
        .corsOrigins()
        .ifPresent(
            origins ->
                security.cors(
                    CORS.origins(origins)
                        .accessControlAllowCredentials(false)
                        .exposedHeaders(Set.of(Problem.QUERY_ID, "Retry-After"))
                        .build()));
  }

  /// Why the request is refused, if it is.
  public Optional<Problem> refusal(RoutingContext context) {
    String host = context.request().getHeader(HttpHeaders.HOST);
    String origin = context.request().getHeader(HttpHeaders.ORIGIN);
    // An orchestrator probes by the machine's address, which no list can know.
    boolean probe = !exposure.loopback() && context.normalizedPath().startsWith("/q/health");
    if (!probe && !exposure.acceptsHost(host)) {
      return forbidden(
          "This server is not %s; a proxy's name goes in isinglass.allowed-hosts", host);
    }
    if (origin != null && !corsOrigins.contains(origin) && !exposure.acceptsOrigin(origin, host)) {
      return forbidden("Pages of %s may not call this server; see isinglass.cors-origins", origin);
    }
    return Optional.empty();
  }

  private static Optional<Problem> forbidden(String detail, String header) {
    return Optional.of(Problem.of(ErrorCode.FORBIDDEN, detail.replace("%s", header)));
  }
}
