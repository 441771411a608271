package dev.isinglass.http.query;

import dev.isinglass.column.Memory;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.access.Caller;
import dev.isinglass.http.format.EncoderOptions;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.monitor.QueryMetrics;
import dev.isinglass.http.problem.Problems;
import dev.isinglass.http.settings.Settings;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.Json;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/// `POST /query` and `POST /explain`. They are Vert.x routes, because a Jakarta REST resource can
/// neither hold its headers back nor break its connection.
@Singleton
public class QueryRoutes {
  public static final String QUERY = "/query";
  public static final String EXPLAIN = "/explain";
  public static final List<String> OPTIONS =
      List.of(
          "format",
          "hooks",
          "pruning",
          "offload",
          "device",
          "cluster",
          "timeoutMs",
          "compression",
          "dictionary",
          "formulaGuard",
          "skipDamagedFiles",
          "fileBoxes",
          "pageCache");

  private final Engine engine;
  private final Settings settings;
  private final QueryThreads threads;
  private final QueryMetrics metrics;
  private final RequestBodies bodies;

  QueryRoutes(
      Engine engine,
      Settings settings,
      QueryThreads threads,
      QueryMetrics metrics,
      RequestBodies bodies) {
    this.engine = engine;
    this.settings = settings;
    this.threads = threads;
    this.metrics = metrics;
    this.bodies = bodies;
  }

  void install(@Observes Router router) {
    router.route(QUERY).handler(context -> receive(context, body -> query(context, body)));
    router.route(EXPLAIN).handler(context -> receive(context, body -> explain(context, body)));
  }

  private void receive(RoutingContext context, Consumer<QueryBody> next) {
    HttpServerRequest request = context.request();
    if (!request.method().equals(HttpMethod.POST)) {
      request.response().putHeader(HttpHeaders.ALLOW, "POST");
      context.fail(405);
      return;
    }
    String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
    bodies.collect(
        context, body -> guarded(context, () -> next.accept(QueryBody.parse(type, body))));
  }

  private void query(RoutingContext context, QueryBody body) {
    Options options = new Options(context.queryParams(), body.options());
    Format format =
        options
            .format()
            .orElseGet(() -> Negotiation.choose(context.request().getHeader(HttpHeaders.ACCEPT)));
    EncoderOptions encoding = options.forEncoder();
    start(
        context,
        body,
        options,
        query -> {
          try (Memory memory = engine.memory().open()) {
            Delivery delivery = delivery(context);
            new Answer(query, () -> format.encoder(delivery, encoding, memory), delivery).send();
          }
        });
  }

  private void explain(RoutingContext context, QueryBody body) {
    start(
        context,
        body,
        new Options(context.queryParams(), body.options()),
        query -> {
          Buffer report = Json.encodeToBuffer(query.explain());
          context
              .response()
              .putHeader(HttpHeaders.CONTENT_TYPE, Format.JSON.mediaType())
              .end(report);
        });
  }

  private void start(
      RoutingContext context, QueryBody body, Options options, Consumer<Query> work) {
    QuarkusHttpUser user = (QuarkusHttpUser) Objects.requireNonNull(context.user());
    Caller caller = Caller.of(user.getSecurityIdentity());
    Query query =
        submit(
            new QueryRequest(
                QueryIds.of(context.request()),
                caller.name(),
                body.sql(),
                body.params(),
                options.forEngine(),
                true,
                caller.isAdmin()));
    // After a whole response the query has ended, and cancelling it does nothing.
    context.addEndHandler(_ -> query.cancel("The client disconnected"));
    if (context.response().closed()) {
      query.close();
      return;
    }
    try {
      threads.start(
          () ->
              guarded(
                  context,
                  () -> {
                    try (query) {
                      work.accept(query);
                    }
                  }));
    } catch (RuntimeException | OutOfMemoryError noThread) {
      query.close();
      throw noThread;
    }
  }

  private Query submit(QueryRequest request) {
    try {
      return engine.submit(request);
    } catch (IsinglassException refusal) {
      metrics.recordRejection(refusal.code());
      throw refusal;
    }
  }

  private Delivery delivery(RoutingContext context) {
    return SpooledDelivery.isNeededFor(context.request())
        ? new SpooledDelivery(
            context.response(),
            settings.transfers(),
            settings.limits().bufferedResult().asLongValue())
        : new StreamedDelivery(
            context.request(), context.vertx(), settings.limits().stalledWrite());
  }

  private static void guarded(RoutingContext context, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error failure) {
      Problems.describe(failure, context.request()).sendTo(context.request());
    }
  }
}
