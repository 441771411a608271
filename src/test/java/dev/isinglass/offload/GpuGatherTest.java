package dev.isinglass.offload;

import static dev.isinglass.report.OffloadDecision.Outcome.FALLBACK;
import static dev.isinglass.report.OffloadDecision.Outcome.TAKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.device.EmulatedMetal;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Output that the emulated GPU gathers, from input that was collected into its buffers.
class GpuGatherTest {
  private final EmulatedMetal metal = new EmulatedMetal();
  private final long objectsAtRest = metal.liveObjects();
  private final TestEngine engine =
      new TestEngine(builder -> builder.devices(List.of(metal.device())));

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void gathersEveryWidthAcrossBatchesAndSplits() {
    store(70_001);
    assertThat(run("SELECT * FROM facts ORDER BY i % 2 DESC", true).outcome()).isEqualTo(TAKEN);
  }

  /// Fails each command buffer in turn. The last ones gather, and the host then finishes the work.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i, x FROM facts ORDER BY x",
        "SELECT i, x FROM facts WHERE i > 5",
        "SELECT x, count(*) FROM facts GROUP BY x",
        "SELECT a.x, b.s FROM facts a FULL JOIN facts b ON a.i = b.n"
      })
  void survivesAFailureAtEachStep(String sql) {
    store(100);
    List<OffloadDecision> failures = new ArrayList<>();
    for (int spared = 0; ; spared++) {
      metal.inject(EmulatedMetal.Fault.COMMAND_BUFFER_ERROR, spared);
      OffloadDecision decision = run(sql, false);
      if (decision.outcome() == TAKEN) {
        break;
      }
      failures.add(decision);
    }
    assertThat(failures).allMatch(decision -> decision.outcome() == FALLBACK);
    assertThat(failures.getLast().reason()).contains("failed while gathering");
  }

  @Test
  void survivesARefusalOfEachAllocation() {
    store(100);
    int spared = 0;
    do {
      metal.inject(EmulatedMetal.Fault.ALLOCATION_REFUSED, spared++);
    } while (run("SELECT i, x, s FROM facts ORDER BY x", true).outcome() != TAKEN);
    assertThat(spared).isGreaterThan(10);
  }

  private void store(int rows) {
    try (DuckDb duck = new DuckDb(engine)) {
      duck.store(
          "facts",
          20_000,
          """
          SELECT i, (2 * i)::INTEGER AS n, nullif(i %% 7, 0) / 2e0 AS x, i %% 3 = 0 AS b,
            i::DECIMAL(38, 2) AS d, 'k' || nullif(i %% 5, 0) AS s, 'u' || i AS u
          FROM range(%d) t(i)"""
              .formatted(rows));
    }
  }

  private OffloadDecision run(String sql, boolean ordered) {
    QueryResult result = engine.query(sql, QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    Answers.assertSame(sql, result.rows(), engine.query(sql, QueryOptions.PLAIN).rows(), ordered);
    assertThat(metal.violations()).isEmpty();
    assertThat(metal.liveObjects()).isEqualTo(objectsAtRest);
    return result.report().offload().getFirst();
  }
}
