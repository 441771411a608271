package dev.isinglass.http;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.access.BrowserGuard;
import dev.isinglass.http.problem.Problem;
import dev.isinglass.http.query.QueryIds;
import dev.isinglass.http.query.QueryRoutes;
import dev.isinglass.http.settings.Settings;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// What every request passes before authentication.
@Singleton
class Entrance implements HttpServerOptionsCustomizer {
  private static final System.Logger LOG = System.getLogger(Entrance.class.getName());

  /// Quarkus handles CORS at -300, then authentication and authorization.
  private static final int ORDER = -400;

  private static final String REROUTED = Entrance.class.getName();
  private static final Set<String> QUERY_PATHS = Set.of(QueryRoutes.QUERY, QueryRoutes.EXPLAIN);

  private final BrowserGuard guard;
  private final String basePath;

  Entrance(BrowserGuard guard, Settings settings) {
    this.guard = guard;
    this.basePath = settings.basePath().orElse("").replaceAll("/+$", "");
    if (!basePath.matches("(/[\\w~-][\\w.~-]*)*")) {
      throw new ConfigurationException(
          "isinglass.base-path is a path such as /sql, not " + basePath);
    }
  }

  /// A failed result is shown by closing its connection, which under HTTP/2 others would share.
  @Override
  public void customizeHttpServer(HttpServerOptions options) {
    options.setHttp2ClearTextEnabled(false);
  }

  void install(@Observes Router router) {
    router.route().order(Integer.MIN_VALUE).handler(Entrance::requireUrl);
    router.route().order(ORDER).handler(this::admit);
  }

  /// The check that Quarkus would make, with an empty answer, had the launcher not turned it off.
  private static void requireUrl(RoutingContext context) {
    try {
      var _ = new URI(context.request().uri());
    } catch (URISyntaxException e) {
      if (QUERY_PATHS.contains(context.request().path())) {
        QueryIds.assign(context.request());
      }
      Problem.of(ErrorCode.BAD_REQUEST, "The URL is malformed. " + e.getMessage())
          .sendTo(context.request());
      return;
    }
    context.next();
  }

  private void admit(RoutingContext context) {
    HttpServerRequest request = context.request();
    String path = context.normalizedPath();
    if (leavesBasePath(context, path)) {
      return;
    }
    // Vert.x would log a client that hangs up as an error of the server.
    request.connection().exceptionHandler(lost -> LOG.log(Level.DEBUG, "Lost a connection", lost));
    request.response().putHeader("X-Content-Type-Options", "nosniff");
    request.response().putHeader("X-Frame-Options", "DENY");
    List<String> accepted = request.headers().getAll(HttpHeaders.ACCEPT);
    if (accepted.size() > 1) {
      // Several lines are one list, and routes read only the first.
      request.headers().set(HttpHeaders.ACCEPT, String.join(", ", accepted));
    }
    if (QUERY_PATHS.contains(path)) {
      QueryIds.assign(request);
    } else if (path.equals("/metrics")) {
      // Otherwise a client that accepts anything gets OpenMetrics.
      request.headers().set(HttpHeaders.ACCEPT, "text/plain");
    } else if (path.startsWith("/plugins")
        && !request.headers().contains(HttpHeaders.CONTENT_TYPE)) {
      // Otherwise a jar sent with no type, as by curl -T, is taken for a form.
      request.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM);
    }
    guard
        .refusal(context)
        .or(() -> malformedType(request))
        .ifPresentOrElse(problem -> problem.sendTo(request), context::next);
  }

  /// Jakarta REST would take this for a fault of the server.
  private static Optional<Problem> malformedType(HttpServerRequest request) {
    String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
    try {
      if (type != null && !type.isBlank()) {
        MediaType.valueOf(type);
      }
      return Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.of(
          Problem.of(415, ErrorCode.BAD_REQUEST, "Content-Type is no media type: " + type));
    }
  }

  /// Routes answer with the base path and without it, so a proxy may strip it or not.
  private boolean leavesBasePath(RoutingContext context, String path) {
    if (basePath.isEmpty() || context.get(REROUTED) != null) {
      return false;
    }
    if (path.equals(basePath)) {
      // The console's relative links need the slash.
      context.response().setStatusCode(308).putHeader(HttpHeaders.LOCATION, basePath + "/").end();
      return true;
    }
    if (path.startsWith(basePath + "/")) {
      String query = context.request().query();
      context.put(REROUTED, true);
      context.reroute(path.substring(basePath.length()) + (query == null ? "" : "?" + query));
      return true;
    }
    return false;
  }
}
