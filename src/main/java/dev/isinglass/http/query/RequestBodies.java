package dev.isinglass.http.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.monitor.QueryMetrics;
import dev.isinglass.http.problem.Problem;
import dev.isinglass.http.settings.Settings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// Collects the bodies of queries as they are: a form's type does not make one a form.
///
/// They lie on the Java heap from before admission until their answer ends, so besides the limit on
/// each, the large ones share one. An ordinary query is never refused because of them.
@Singleton
class RequestBodies {
  private static final int ORDINARY_BYTES = 64 << 10;
  private static final int LARGEST_AT_ONCE = 4;

  private final long limit;
  private final QueryMetrics metrics;
  private final AtomicLong heldByAll = new AtomicLong();

  RequestBodies(Settings settings, QueryMetrics metrics) {
    this.limit = settings.limits().request().asLongValue();
    this.metrics = metrics;
  }

  /// Calls `next` with the whole body, or else answers the request with a refusal.
  void collect(RoutingContext context, Consumer<byte[]> next) {
    HttpServerRequest request = context.request();
    if (request.response().closed()) {
      return;
    }
    Buffer body = Buffer.buffer();
    AtomicLong held = new AtomicLong();
    context.addEndHandler(_ -> heldByAll.addAndGet(-held.getAndSet(0)));
    request.handler(
        piece -> {
          int length = body.appendBuffer(piece).length();
          long share = Math.max(0, length - ORDINARY_BYTES);
          long all = heldByAll.addAndGet(share - held.getAndSet(share));
          if (length > limit) {
            refuse(request, Problem.tooLarge("The body", limit, "isinglass.limits.request"));
          } else if (share > 0 && all / LARGEST_AT_ONCE > limit) {
            refuse(
                request,
                Problem.of(
                    ErrorCode.BUSY, "Too many large queries are under way; try again shortly"));
          }
        });
    request.endHandler(
        _ -> {
          request.handler(null).endHandler(null);
          next.accept(body.getBytes());
        });
    request.resume();
  }

  private void refuse(HttpServerRequest request, Problem problem) {
    request.handler(null).endHandler(null);
    metrics.recordRejection(problem.code());
    problem.sendTo(request);
  }
}
