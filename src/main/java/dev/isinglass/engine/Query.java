package dev.isinglass.engine;

import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Requester;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One admitted query. Its submitter must call [#run], [#explain], [#describe] or [#close]; any
/// thread may cancel it or read its report.
public final class Query implements AutoCloseable {
  /// How often a query runs, if its files keep changing under it.
  private static final int MOST_ATTEMPTS = 3;

  /// Why a query was stopped, and by which user, if by one.
  private record Stop(IsinglassException why, @Nullable String user) {}

  private final Engine engine;
  private final String id;
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<Stop> cancelled = new CompletableFuture<>();
  private final AtomicBoolean claimed = new AtomicBoolean();

  /// Holds the plan and so its tables and plugins; replaced by the final report at the end.
  private volatile @Nullable QueryRun run;

  private volatile Supplier<QueryReport> report;
  private volatile @Nullable Future<?> timer;

  Query(Engine engine, QueryRequest request) {
    this.engine = engine;
    this.id = request.id() == null ? UUID.randomUUID().toString() : request.id();
    QueryRun started = new QueryRun(id, request, engine, cancellation);
    this.run = started;
    this.report = started::report;
  }

  public String id() {
    return id;
  }

  /// Waits for a turn, plans, and streams the result to the sink, all on the calling thread, which
  /// needs a roomy stack. The report is final when this returns or throws.
  ///
  /// @throws IsinglassException for every failure
  public void run(ResultSink sink) {
    RepeatableSink repeatable = new RepeatableSink(sink);
    perform(own -> own.execute(repeatable), repeatable::rewind);
  }

  /// Plans without running, and returns the report.
  public QueryReport explain() {
    perform(QueryRun::explain, _ -> true);
    return report();
  }

  /// Plans a query without running it, and returns the columns that [#run] would give.
  public Schema describe() {
    AtomicReference<Schema> columns = new AtomicReference<>(Schema.of());
    perform(own -> columns.set(own.explain()), _ -> true);
    return Objects.requireNonNull(columns.get());
  }

  public QueryReport report() {
    return report.get();
  }

  /// Stops the query soon, unless it has ended.
  public void cancel(String why) {
    stop(new IsinglassException(ErrorCode.CANCELLED, why));
  }

  /// As [#cancel], for a user whom the report then names.
  public void cancelAs(String user) {
    String why = "The query was cancelled by " + user;
    stop(new Stop(new IsinglassException(ErrorCode.CANCELLED, why), user));
  }

  /// Adds to the report what a sink did to the result, unless the query has ended.
  public void warn(Warning warning) {
    QueryRun own = run;
    if (own != null) {
      own.warn(warning);
    }
  }

  /// Calls `listener` if the query is cancelled or times out, so that a blocked sink can give up.
  public void onCancel(Consumer<IsinglassException> listener) {
    var _ = cancelled.thenAccept(stop -> listener.accept(stop.why()));
  }

  /// Gives up the place of a query that was never run; otherwise does nothing.
  @Override
  public void close() {
    QueryRun own = run;
    if (own != null && claimed.compareAndSet(false, true)) {
      own.fail(
          new IsinglassException(ErrorCode.CANCELLED, "The query was abandoned before it ran"),
          null);
      end(own);
    }
  }

  void setTimer(Future<?> timeout) {
    timer = timeout;
  }

  void stop(IsinglassException why) {
    stop(new Stop(why, null));
  }

  private void stop(Stop stop) {
    if (run != null) {
      // First, so that the query's thread finds it when the cancellation makes that fail.
      cancelled.complete(stop);
      cancellation.cancel(stop.why());
    }
  }

  /// @param mayRepeat is asked after a failure that a new listing may cure
  private void perform(Consumer<QueryRun> work, Predicate<IsinglassException> mayRepeat) {
    QueryRun own = run;
    if (own == null || !claimed.compareAndSet(false, true)) {
      throw new IllegalStateException("A query runs once");
    }
    try {
      engine.admission().awaitTurn(this, cancellation);
      for (int attempt = 1; ; attempt++) {
        QueryRun current = own;
        try {
          new Requester(cancellation::check).run(() -> work.accept(current));
          return;
        } catch (IsinglassException failure) {
          if (attempt == MOST_ATTEMPTS
              || !FileStore.isOutdated(failure)
              || !mayRepeat.test(failure)) {
            throw failure;
          }
        }
        own = current.again();
        run = own;
        report = own::report;
      }
    } catch (RuntimeException | Error failure) {
      // Whatever a cancellation made fail, the cancellation is the cause.
      Stop cause = cancelled.getNow(new Stop(IsinglassException.from(failure), null));
      own.fail(cause.why(), cause.user());
      throw cause.why();
    } finally {
      end(own);
    }
  }

  private void end(QueryRun own) {
    QueryReport last = own.report();
    report = () -> last;
    run = null;
    cancelled.cancel(false); // Lets go of the listeners, which the history would keep alive.
    if (timer != null) {
      timer.cancel(false);
    }
    engine.ended(this, own.isRecorded());
  }
}
