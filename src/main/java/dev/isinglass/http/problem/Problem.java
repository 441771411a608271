package dev.isinglass.http.problem;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// An error as RFC 9457 has it, with the members that the API adds.
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Problem(
    String title,
    int status,
    ErrorCode code,
    String detail,
    @Nullable String queryId,
    @Nullable Integer line,
    @Nullable Integer column) {
  public static final String MEDIA_TYPE = "application/problem+json";
  public static final String QUERY_ID = "Query-Id";

  public static Problem of(ErrorCode code, String detail) {
    return of(statusOf(code), code, detail);
  }

  public static Problem of(int status, ErrorCode code, String detail) {
    return new Problem(title(status), status, code, detail, null, null, null);
  }

  public static Problem of(IsinglassException failure) {
    int status = statusOf(failure.code());
    return new Problem(
        title(status),
        status,
        failure.code(),
        failure.detail(),
        null,
        failure.position().map(IsinglassException.Position::line).orElse(null),
        failure.position().map(IsinglassException.Position::column).orElse(null));
  }

  /// A body over its limit.
  ///
  /// @param setting the setting that raises the limit
  public static Problem tooLarge(String what, long limit, String setting) {
    return of(
        413, ErrorCode.LIMIT, "%s is larger than %d bytes (%s)".formatted(what, limit, setting));
  }

  public Problem about(@Nullable String query) {
    return new Problem(title, status, code, detail, query, line, column);
  }

  public byte[] json() {
    return Json.encodeToBuffer(this).getBytes();
  }

  /// The headers that the status calls for.
  Map<String, String> headers() {
    return switch (status) {
      case 401 -> Map.of("WWW-Authenticate", "Bearer realm=\"isinglass\"");
      case 429, 503 -> Map.of("Retry-After", "1");
      default -> Map.of();
    };
  }

  /// Answers a request whose response has not begun, and discards what is left of its body.
  public void sendTo(HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (response.ended() || response.closed()) {
      return;
    }
    response.setStatusCode(status).putHeader(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE);
    headers().forEach(response::putHeader);
    response.end(Buffer.buffer(about(response.headers().get(QUERY_ID)).json()));
    request.resume();
  }

  /// A time-out is not 408, which browsers and proxies answer by sending the query again.
  private static int statusOf(ErrorCode code) {
    return switch (code) {
      case SYNTAX, VALIDATION, UNSUPPORTED, BAD_REQUEST -> 400;
      case UNAUTHORIZED -> 401;
      case FORBIDDEN, FORBIDDEN_PATH -> 403;
      case NOT_FOUND -> 404;
      case CONFLICT, CANCELLED -> 409;
      case ARITHMETIC,
          BAD_VALUE,
          BAD_FILE,
          LIMIT,
          TIMEOUT,
          PLUGIN_FAILED,
          BAD_PLUGIN,
          UNSOUND_HOOK ->
          422;
      case BUSY -> 429;
      case INTERNAL -> 500;
      case UNAVAILABLE -> 503;
    };
  }

  private static String title(int status) {
    return HttpResponseStatus.valueOf(status).reasonPhrase();
  }
}
