package dev.isinglass.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.Engine;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.Draft;
import dev.isinglass.plan.Phase;
import dev.isinglass.plan.Planner;
import dev.isinglass.plan.PlanningContext;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.ScanReport;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An engine over a folder, with the example plugins and any loose functions. The functions skip
/// the upload and its verifier, so that they can misbehave. One thread makes counts repeatable.
public final class Lab implements AutoCloseable {
  public record Answer(
      List<List<@Nullable Object>> rows, List<HookDecision> hooks, List<ScanReport> scans) {
    public List<@Nullable Object> column() {
      return rows.stream().<@Nullable Object>map(List::getFirst).toList();
    }

    List<HookDecision.Outcome> outcomes() {
      return hooks.stream().map(HookDecision::outcome).toList();
    }

    long rowGroupsRead() {
      return scans.stream().mapToLong(scan -> scan.rowGroups().read()).sum();
    }

    boolean prunedAny() {
      return rowGroupsRead() < scans.stream().mapToLong(scan -> scan.rowGroups().total()).sum();
    }
  }

  private record Loose(String name, String version, List<ScalarFunction> functions)
      implements Plugin {}

  private final Engine engine;

  public Lab(Path data, ScalarFunction... loose) {
    this(data, List.of(), loose);
  }

  Lab(Path data, List<SqlBodiedFunction> sqlBodied, ScalarFunction... loose) {
    Functions functions =
        Functions.of(
            List.of(
                TestPlugins.example(), TestPlugins.geo(), new Loose("loose", "1", List.of(loose))),
            sqlBodied);
    List<Phase> phases =
        List.of(new Phase("plan with other functions", draft -> plan(draft, functions)));
    engine =
        Engine.builder(data, data.resolve(".state"))
            .threads(1)
            .devices(List.of())
            .phases(phases)
            .build();
  }

  public Answer run(String sql) {
    return query(sql, QueryOptions.DEFAULT);
  }

  /// With every optimisation off.
  public Answer plain(String sql) {
    return query(sql, QueryOptions.PLAIN);
  }

  public Answer withoutHooks(String sql) {
    return query(sql, QueryOptions.DEFAULT.withHooks(false));
  }

  /// As [#run], and the rows must be those of [#plain].
  public Answer checked(String sql) {
    Answer answer = run(sql);
    assertThat(answer.rows()).as(sql).isEqualTo(plain(sql).rows());
    return answer;
  }

  /// The report of what would be read.
  public List<ScanReport> explain(String sql) {
    Query query = engine.submit(QueryRequest.of(sql, QueryOptions.DEFAULT));
    query.explain();
    return query.report().scans();
  }

  @Override
  public void close() {
    engine.close();
  }

  private Answer query(String sql, QueryOptions options) {
    try {
      QueryResult result = engine.query(QueryRequest.of(sql, options));
      return new Answer(result.rows(), result.report().hooks(), result.report().scans());
    } catch (IsinglassException failure) {
      failure.addSuppressed(new AssertionError(sql));
      throw failure;
    }
  }

  private static void plan(Draft draft, Functions functions) {
    PlanningContext given = draft.context();
    PlanningContext context =
        new PlanningContext(
            given.tables(),
            functions,
            given.folder(),
            given.limits(),
            given.hooks(),
            given.pruning(),
            given.offloadRule(),
            given.decisions(),
            given.checkpoint());
    draft.setPhysical(Planner.STANDARD.plan(draft.sql(), draft.params(), context).root());
  }
}
