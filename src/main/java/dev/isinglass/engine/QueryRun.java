package dev.isinglass.engine;

import dev.isinglass.cluster.Cluster;
import dev.isinglass.cluster.ClusterQuery;
import dev.isinglass.cluster.Distribution;
import dev.isinglass.cluster.fragment.Fragment;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.exec.stream.ValuesOperator;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.Plan;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.ResultMetadata;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.plugin.Functions;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.Warning;
import dev.isinglass.sql.algebra.Probes;
import dev.isinglass.storage.catalog.CatalogSnapshot;
import dev.isinglass.view.Namespace;
import dev.isinglass.view.definition.DefiningStatement;
import dev.isinglass.view.definition.DefinitionParser;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Takes one query through planning and execution, and keeps what its report needs.
final class QueryRun {
  private static final System.Logger LOG = System.getLogger(QueryRun.class.getName());
  private static final Schema PLAN_SCHEMA = Schema.of(new Field("plan", DataType.VARCHAR));

  /// A definition gives no rows, but not every format of results can do without a column.
  private static final Schema DONE_SCHEMA = Schema.of(new Field("result", DataType.VARCHAR));

  private static final int EXCERPT_CHARACTERS = 2000;
  private static final Duration STALL_CHECK = Duration.ofMillis(200);

  private final String id;
  private final QueryRequest request;
  private final Engine engine;
  private final QueryContext context;
  private final Instant submitted;
  private final PhaseClock clock;
  private final AtomicLong rows = new AtomicLong();
  private volatile QueryReport.State state = QueryReport.State.QUEUED;
  private volatile QueryReport.@Nullable Failure failure;
  private volatile @Nullable Plan plan;
  private volatile Distribution distribution;
  private @Nullable ResultSink started;
  private volatile @Nullable CatalogSnapshot tables;
  private volatile List<QueryReport.PluginUse> plugins = List.of();

  QueryRun(String id, QueryRequest request, Engine engine, Cancellation cancellation) {
    this(id, request, engine, cancellation, Instant.now(), new PhaseClock());
  }

  private QueryRun(
      String id,
      QueryRequest request,
      Engine engine,
      Cancellation cancellation,
      Instant submitted,
      PhaseClock clock) {
    this.submitted = submitted;
    this.clock = clock;
    this.id = id;
    this.request = request;
    this.engine = engine;
    this.distribution =
        Distribution.none(
            engine.cluster().isEmpty()
                ? ClusterReport.NO_CLUSTER
                : ClusterReport.local("there is no plan"));
    this.context =
        new QueryContext(
            engine.memory().open(request.options().pageCache()),
            engine.scheduler(),
            cancellation,
            new Decisions(),
            engine.spillFolder());
  }

  /// The next attempt after this one has failed. It lists its tables anew.
  QueryRun again() {
    Optional.ofNullable(tables).ifPresent(CatalogSnapshot::expire);
    clock.rewind();
    QueryRun next = new QueryRun(id, request, engine, context.cancellation(), submitted, clock);
    next.state = QueryReport.State.RUNNING;
    return next;
  }

  boolean isRecorded() {
    return request.recorded();
  }

  void execute(ResultSink sink) {
    definition().ifPresentOrElse(definition -> define(definition, sink), () -> query(sink));
  }

  private Optional<DefiningStatement> definition() {
    engine.limits().sql().checkLength(request.sql());
    return DefinitionParser.parse(request.sql());
  }

  private void define(DefiningStatement definition, ResultSink sink) {
    clock.nextPhase();
    state = QueryReport.State.RUNNING;
    clock.nextPhase();
    try (Memory _ = context.memory()) {
      new Definitions(engine, id, request, context).run(definition);
      // The change has been made, so a cancellation comes too late to fail the statement.
      sink.start(DONE_SCHEMA);
      sink.finish();
    } catch (IOException lost) {
      throw undelivered(lost);
    }
    end(QueryReport.State.FINISHED);
  }

  private void query(ResultSink sink) {
    try (Functions functions = engine.plugins().lease();
        Memory _ = context.memory()) {
      Plan planned = plan(functions);
      switch (planned.mode()) {
        case RUN -> {
          sink.describe(ResultMetadata.of(planned.root()));
          run(planned, sink);
        }
        case EXPLAIN -> {
          new Operators(context, request.options().hooks()).preview(planned.root());
          streamPlan(planned, sink);
        }
        case EXPLAIN_ANALYZE -> {
          run(planned, _ -> {});
          streamPlan(planned, sink);
        }
      }
      // Closing the query's scope would hide an operator that holds memory longer than it should.
      assert context.memory().used() == 0 : context.memory().used() + " bytes leaked";
    }
    end(QueryReport.State.FINISHED);
  }

  private void run(Plan planned, ResultSink sink) {
    Schema schema = planned.schema();
    if (!distribution.run(
        (operator, own) -> stream(operator, schema, sink, own),
        () -> planned.mode() == Plan.Mode.RUN && rows.get() > 0)) {
      stream(new Operators(context, request.options().hooks()).of(planned.root()), schema, sink);
    }
  }

  /// Returns the columns of the statement's result.
  Schema explain() {
    Plan planned;
    try (Functions functions = engine.plugins().lease();
        Memory _ = context.memory()) {
      planned = plan(functions);
      new Operators(context, request.options().hooks()).preview(planned.root());
    }
    end(QueryReport.State.PLANNED);
    return planned.mode() == Plan.Mode.RUN ? planned.schema() : PLAN_SCHEMA;
  }

  void warn(Warning warning) {
    context.decisions().warn(warning);
  }

  /// @param cancelledBy the user whose request `cause` is, if it is one
  void fail(IsinglassException cause, @Nullable String cancelledBy) {
    if (cause.code() == ErrorCode.INTERNAL) {
      LOG.log(System.Logger.Level.ERROR, "Query " + id + " failed", cause);
    }
    failure = QueryReport.Failure.of(cause).by(cancelledBy);
    end(
        cause.code() == ErrorCode.CANCELLED
            ? QueryReport.State.CANCELLED
            : QueryReport.State.FAILED);
  }

  QueryReport report() {
    QueryReport.State now = state;
    Plan planned = plan;
    Decisions decisions = context.decisions();
    boolean ended = now != QueryReport.State.QUEUED && now != QueryReport.State.RUNNING;
    List<ScanReport> scans = decisions.scans(ended && request.options().fileBoxes());
    return new QueryReport(
        id,
        now,
        reportedSql(),
        request.user(),
        submitted.toString(),
        rows.get(),
        failure,
        planned == null ? null : distribution.planText().orElseGet(planned::text),
        decisions.hooks(),
        scans,
        decisions.offload(),
        plugins,
        scans.stream().mapToLong(ScanReport::bytesRead).sum(),
        context.memory().peak(),
        decisions.spilledBytes(),
        clock.millis(),
        decisions.warnings(),
        decisions.rules(),
        decisions.joins(),
        distribution.report(),
        decisions.build());
  }

  /// SQL that is refused for its length would otherwise push other reports out of the history.
  private String reportedSql() {
    String sql = request.sql();
    return sql.length() > Math.max(engine.limits().sql().length(), EXCERPT_CHARACTERS)
        ? sql.substring(0, sql.offsetByCodePoints(0, EXCERPT_CHARACTERS / 2)) + "..."
        : sql;
  }

  private void end(QueryReport.State last) {
    Optional.ofNullable(tables)
        .flatMap(CatalogSnapshot::slowListing)
        .ifPresent(context.decisions()::warn);
    clock.stop();
    state = last;
  }

  private Plan plan(Functions functions) {
    clock.nextPhase();
    state = QueryReport.State.RUNNING;
    request.params().forEach(value -> checkNesting(value, 0));
    QueryOptions options = request.options();
    QueryPlanning planning = new QueryPlanning(engine, context, options);
    CatalogSnapshot snapshot =
        engine.catalog().snapshot(options.skipDamagedFiles(), planning.forFiles());
    tables = snapshot;
    Namespace names = engine.views().open(snapshot, planning.forFiles());
    context.memory().onClose(names::close);
    Probes probes = new Probes(true);
    Supplier<Plan> planner =
        () -> planning.plan(request.sql(), request.params(), names, functions, probes);
    // A probe's filters say nothing of the folders that the rest of its statement needs.
    Function<Plan, List<CatalogSnapshot.Use>> uses =
        draft -> probes.awaitsAnswer() ? List.of() : uses(draft.root()).toList();
    Plan planned = snapshot.plan(planner, uses);
    while (probes.awaitsAnswer()) {
      long start = System.nanoTime();
      probes.answer(Probing.values(planned, engine, context, options.hooks()));
      planning.forFiles().waited(System.nanoTime() - start);
      planned = snapshot.plan(planner, uses);
    }
    distribute(planned, functions);
    plan = planned;
    plugins =
        functions.used().stream()
            .map(
                plugin ->
                    new QueryReport.PluginUse(plugin.name(), plugin.version(), plugin.sha256()))
            .toList();
    clock.nextPhase();
    return planned;
  }

  private void distribute(Plan planned, Functions functions) {
    Cluster cluster = engine.cluster().orElse(null);
    if (cluster == null) {
      return;
    }
    QueryOptions options = request.options();
    distribution =
        cluster.distribute(
            planned.root(),
            new ClusterQuery(
                id,
                options.cluster(),
                new Fragment.Options(
                    options.hooks(),
                    options.pruning(),
                    options.offload(),
                    options.device(),
                    options.pageCache()),
                functions,
                engine.offloadRule(options, context.decisions()),
                context));
  }

  private static Stream<CatalogSnapshot.Use> uses(PlanNode node) {
    return node instanceof Scan scan
        ? Stream.of(new CatalogSnapshot.Use(scan.table(), scan.columns(), scan.pruneBy()))
        : node.inputs().stream().flatMap(QueryRun::uses);
  }

  private void checkNesting(@Nullable Object parameter, int depth) {
    if (parameter instanceof List<?> items) {
      int limit = engine.limits().sql().nesting();
      if (depth == limit) {
        throw new IsinglassException(
            ErrorCode.LIMIT, "A parameter is nested more than " + limit + " deep");
      }
      items.forEach(item -> checkNesting(item, depth + 1));
    }
  }

  private void stream(Operator operator, Schema schema, ResultSink sink) {
    stream(operator, schema, sink, context);
  }

  /// A sink is started once, even if the cluster fails and the server begins again.
  private void stream(Operator operator, Schema schema, ResultSink sink, QueryContext context) {
    rows.set(0);
    try (Source source = operator.open();
        Exchange result =
            Exchange.toClient(source, schema.types(), request.options().dictionary(), context)) {
      Future<?> watch = engine.repeat(result::restIfStalled, STALL_CHECK);
      try {
        if (!sink.equals(started)) {
          started = sink;
          sink.start(schema);
        }
        for (Batch batch = result.next(); batch != null; batch = result.next()) {
          sink.write(batch);
          rows.addAndGet(batch.size());
        }
      } finally {
        watch.cancel(false);
      }
      sink.finish();
    } catch (IOException lost) {
      throw undelivered(lost);
    }
  }

  private static IsinglassException undelivered(IOException lost) {
    return new IsinglassException(
        ErrorCode.CANCELLED, "The result could not be delivered: " + lost.getMessage(), lost);
  }

  private void streamPlan(Plan planned, ResultSink sink) {
    List<List<Expr.Literal>> lines =
        ExplainText.lines(report(), planned.mode() == Plan.Mode.EXPLAIN_ANALYZE)
            .map(line -> List.of(new Expr.Literal(line, DataType.VARCHAR)))
            .toList();
    stream(new ValuesOperator(new ValuesNode(PLAN_SCHEMA, lines), context), PLAN_SCHEMA, sink);
  }
}
