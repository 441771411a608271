package dev.isinglass.engine.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.Phase;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.report.QueryReport;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingTest {
  /// The example of `docs/embedding.md`.
  static final class IdIsNeverNull extends PlannerRule {
    IdIsNeverNull() {
      super(over(LogicalFilter.class, node(LogicalScan.class)));
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      LogicalFilter filter = call.rel(0);
      LogicalScan scan = call.rel(1);
      List<Expr> kept = new ArrayList<>(filter.conditions());
      for (Expr.Variable column : scan.outputs()) {
        if (scan.workspace().field(column).name().equals("id")) {
          kept.remove(Exprs.predicate(Builtin.IS_NOT_NULL, column));
        }
      }
      if (kept.size() < filter.conditions().size()) {
        call.transformTo(LogicalFilter.of(scan, kept));
      }
    }
  }

  static final class NeverDone extends PlannerRule {
    NeverDone() {
      super(node(LogicalTrim.class));
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      call.transformTo(call.<LogicalTrim>rel(0).mapInputs(input -> input));
    }
  }

  @Test
  void aRuleOfOnesOwnFiresAndIsReported() {
    try (TestEngine engine =
        new TestEngine(
            builder ->
                builder.addPhaseAfter(
                    "push down", Phase.rules("constraints", new IdIsNeverNull())))) {
      engine.store("t", 10, "VALUES (1), (2)");
      engine.store("u", 10, "SELECT column1 AS id FROM t");
      QueryResult result = engine.query("SELECT id FROM u WHERE id IS NOT NULL AND id > 1");

      assertThat(result.rows()).containsExactly(List.of(2L));
      assertThat(result.report().plan()).isEqualTo("Scan u (id) where id > 1");
      assertThat(result.report().rules())
          .containsExactly(new QueryReport.RuleUse("IdIsNeverNull", 1));
    }
  }

  @Test
  void aRuleThatNeverEndsIsStopped() {
    try (TestEngine engine =
        new TestEngine(
            builder -> builder.addPhaseAfter("translate", Phase.rules("loop", new NeverDone())))) {
      assertThatThrownBy(
              () ->
                  engine.query(
                      "SELECT 1", QueryOptions.DEFAULT.withTimeout(Duration.ofMillis(300))))
          .isInstanceOfSatisfying(
              IsinglassException.class,
              failure -> assertThat(failure.code()).isEqualTo(ErrorCode.TIMEOUT));
    }
  }

  @Test
  void anUnknownPhaseIsRefused(@TempDir Path folder) {
    assertThatThrownBy(
            () -> Engine.builder(folder, folder).addPhaseAfter("pushdown", Phase.rules("mine")))
        .hasMessageContaining("push down");
  }

  /// The lines are those that the program prints when it runs on that version.
  @Test
  void aProgramWrittenForTheReleaseWorks(@TempDir Path folder) throws IOException {
    assertThat(ReleasedProgram.run(folder))
        .containsExactly(
            "[analyze, translate, fold constants, decorrelate sub-queries, split NULL-aware IN, inline filters, apply hooks, push down, reduce sub-queries to their extremes, order joins, split DISTINCT aggregates, prepare recursions, project after top-k, trim columns, share expressions, lower, offload, wire dynamic filters, check the plan]",
            "names [k, n]",
            "aggregate, distinct [true]",
            "[[1, 1], [2, 2]] FINISHED",
            "names [x]",
            "start [x]",
            "batch of 4",
            "finish");
  }
}
