package dev.isinglass.http.problem;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.state.StateFailures;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.ForbiddenException;
import io.quarkus.security.UnauthorizedException;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileSystemException;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/// Turns every failure of a resource or a route into a [Problem].
@Singleton
public class Problems {
  private static final System.Logger LOG = System.getLogger(Problems.class.getName());

  private static final Problem NO_TOKEN =
      Problem.of(
          ErrorCode.UNAUTHORIZED, "This route needs a valid token: Authorization: Bearer TOKEN");

  private static final Problem WRONG_TOKEN =
      Problem.of(ErrorCode.UNAUTHORIZED, "The token is not one that this server accepts");

  private final AllowedMethods allowed;

  Problems(AllowedMethods allowed) {
    this.allowed = allowed;
  }

  /// The framework's own mappers for the named types would otherwise win.
  @ServerExceptionMapper({
    Throwable.class,
    NotFoundException.class,
    UnauthorizedException.class,
    ForbiddenException.class
  })
  Response map(Throwable failure, RoutingContext context) {
    Problem problem = describe(failure, context.request());
    Response.ResponseBuilder response =
        Response.status(problem.status()).type(Problem.MEDIA_TYPE).entity(problem.json());
    problem.headers().forEach(response::header);
    if (problem.status() == 405) {
      response.header(HttpHeaders.ALLOW, allowed.of(context.normalizedPath()));
    }
    return response.build();
  }

  void handleRouteFailures(@Observes Router router) {
    router.route().order(Integer.MIN_VALUE).failureHandler(Problems::answer);
  }

  private static void answer(RoutingContext context) {
    HttpServerRequest request = context.request();
    Throwable failure = context.failure();
    if (request.response().headWritten()) {
      context.next();
    } else if (failure == null || context.statusCode() / 100 == 4) {
      ofStatus(context.statusCode(), request).sendTo(request);
    } else {
      describe(failure, request).sendTo(request);
    }
  }

  public static Problem describe(Throwable failure, HttpServerRequest request) {
    return switch (failure) {
      case ProblemException refusal -> refusal.problem();
      case UnauthorizedException _, AuthenticationFailedException _ -> unauthorized(request);
      case ForbiddenException _ -> ofStatus(403, request);
      case WebApplicationException refusal -> ofStatus(refusal.getResponse().getStatus(), request);
      case IsinglassException coded -> Problem.of(coded);
      case IOException stored when isFromDisk(stored) ->
          Problem.of(
              ErrorCode.LIMIT,
              "Cannot keep the upload in the state folder: " + StateFailures.reason(stored));
      // The only files and sockets that resources touch themselves are those of the request.
      case IOException _ ->
          Problem.of(ErrorCode.BAD_REQUEST, "Cannot read the body: " + failure.getMessage());
      default -> {
        IsinglassException coded = IsinglassException.from(failure);
        if (coded.code() == ErrorCode.INTERNAL) {
          LOG.log(Level.ERROR, "A request failed", failure);
        }
        yield Problem.of(coded);
      }
    };
  }

  /// Tells a caller whose token is wrong from one who sent none.
  public static Problem unauthorized(HttpServerRequest request) {
    String header = String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION));
    return header.matches("(?i)Bearer .*") ? WRONG_TOKEN : NO_TOKEN;
  }

  /// A form's files go to the state folder as they arrive. Java has no class for a full disk.
  private static boolean isFromDisk(IOException failure) {
    return failure instanceof FileSystemException
        || String.valueOf(failure.getMessage())
            .matches("No space left on device|Dis[ck] quota exceeded");
  }

  /// What the framework meant by refusing a request with this status.
  private static Problem ofStatus(int status, HttpServerRequest request) {
    String route = request.method() + " " + request.path();
    return switch (status) {
      case 401 -> unauthorized(request);
      case 403 -> Problem.of(ErrorCode.FORBIDDEN, route + " needs the admin token");
      case 404 ->
          Problem.of(ErrorCode.NOT_FOUND, "There is no " + route + "; /q/openapi lists the routes");
      case 405 -> Problem.of(405, ErrorCode.BAD_REQUEST, route + ": the route has no such method");
      case 406 -> Problem.of(406, ErrorCode.BAD_REQUEST, route + " has no type that Accept allows");
      case 413 -> Problem.of(413, ErrorCode.LIMIT, "The request is too large");
      case 415 -> Problem.of(415, ErrorCode.BAD_REQUEST, route + " cannot read this Content-Type");
      default ->
          status / 100 == 4
              ? Problem.of(status, ErrorCode.BAD_REQUEST, "The request is malformed")
              : Problem.of(ErrorCode.INTERNAL, route + " failed");
    };
  }
}
