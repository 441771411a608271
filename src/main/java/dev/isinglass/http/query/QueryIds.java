package dev.isinglass.http.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.problem.Problem;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/// The `Query-Id` header. An id appears in URLs and log lines, so it is kept to harmless
/// characters.
public final class QueryIds {
  private static final Pattern VALID = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}");

  private QueryIds() {}

  /// Puts the client's id, or a new one, on the response, before anything can refuse the request.
  public static void assign(HttpServerRequest request) {
    String chosen = request.getHeader(Problem.QUERY_ID);
    boolean usable = chosen != null && VALID.matcher(chosen).matches();
    request.response().putHeader(Problem.QUERY_ID, usable ? chosen : UUID.randomUUID().toString());
  }

  /// @throws IsinglassException `BAD_REQUEST`, if the client chose an id that cannot be used
  static String of(HttpServerRequest request) {
    if (!request.response().headers().contains(Problem.QUERY_ID)) {
      assign(request);
    }
    String id = Objects.requireNonNull(request.response().headers().get(Problem.QUERY_ID));
    String chosen = request.getHeader(Problem.QUERY_ID);
    if (chosen != null && !chosen.equals(id)) {
      throw new IsinglassException(
          ErrorCode.BAD_REQUEST,
          "A Query-Id has 1 to 128 letters, digits and _ . : -, and begins with a letter or digit");
    }
    return id;
  }
}
