package dev.isinglass.engine.embedding;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.EngineBuilder;
import dev.isinglass.engine.QueryLimits;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.Phase;
import dev.isinglass.plan.PlanningContext;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A program that embeds version 0.1.0, and compiles against it. Never edit it to follow the
/// engine.
public final class ReleasedProgram {
  private ReleasedProgram() {}

  public static void main(String[] args) throws IOException {
    run(Path.of(args[0])).forEach(System.out::println);
  }

  /// What it sees, line by line.
  static List<String> run(Path folder) throws IOException {
    Path data = Files.createDirectories(folder.resolve("data"));
    Files.writeString(data.resolve("t.csv"), "k,x\n1,10\n2,20\n2,30\n3,40\n");
    List<String> seen = new ArrayList<>();
    EngineBuilder builder =
        Engine.builder(data, folder.resolve("state"))
            .threads(1)
            .memoryLimit(1L << 28)
            .limits(QueryLimits.DEFAULT)
            .devices(List.of());
    seen.add(builder.phases().stream().map(Phase::name).toList().toString());
    List<Phase> phases = new ArrayList<>();
    for (Phase phase : builder.phases()) {
      if (!phase.name().equals("split DISTINCT aggregates")) {
        phases.add(phase);
      }
      if (phase.name().equals("analyze")) {
        phases.add(new Phase("names", draft -> seen.add("names " + draft.query().columnNames())));
      } else if (phase.name().equals("offload")) {
        phases.add(
            Phase.physical("cap", (plan, _) -> new Limit(plan, 0, 2))
                .onlyIf(PlanningContext::pruning));
      }
    }
    OffloadRule ascending = plan -> rebuild(plan, seen);
    try (Engine engine = builder.phases(phases).offloadRule((_, _) -> ascending).build()) {
      QueryResult result =
          engine.query(
              QueryRequest.of(
                      "SELECT k, count(DISTINCT x) AS n FROM t WHERE x > ? GROUP BY k ORDER BY k DESC",
                      QueryOptions.DEFAULT)
                  .withParams(List.of(5)));
      seen.add(result.rows() + " " + result.report().state());
      engine
          .submit(QueryRequest.of("SELECT x FROM t", QueryOptions.PLAIN))
          .run(
              new ResultSink() {
                @Override
                public void start(Schema schema) {
                  seen.add("start " + schema.names());
                }

                @Override
                public void write(Batch batch) {
                  seen.add("batch of " + batch.size());
                }

                @Override
                public void finish() {
                  seen.add("finish");
                }
              });
    }
    return seen;
  }

  /// Turns every sort round, so that the result shows that the rule ran.
  private static PlanNode rebuild(PlanNode node, List<String> seen) {
    return switch (node.withInputs(
        node.inputs().stream().map(input -> rebuild(input, seen)).toList())) {
      case Sort(var input, var keys, long fetch, var cutoff) ->
          new Sort(
              input,
              keys.stream().map(key -> new SortKey(key.column(), false, false)).toList(),
              fetch,
              cutoff);
      case Aggregate(var input, var keys, var calls) -> {
        seen.add("aggregate, distinct " + calls.stream().map(AggregateCall::distinct).toList());
        yield new Aggregate(input, keys, calls);
      }
      case Project(var input, var exprs, var names) -> new Project(input, exprs, names);
      case Scan scan ->
          new Scan(
              scan.table(), scan.columns(), scan.pruneBy(), scan.filter(), scan.dynamicFilters());
      case PlanNode other -> other;
    };
  }
}
