package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.engine.SqlFilesTest;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/// Runs every `.slt` file with all that can be distributed sent through the in-process cluster.
class ClusterSqlFilesTest {
  @Nested
  class WithTheUsualSettings extends OnCluster {
    WithTheUsualSettings() {
      super(ClusterSettings.DEFAULT, TestCluster.ALL);
    }
  }

  @Nested
  class Splintered extends OnCluster {
    Splintered() {
      super(
          TestCluster.SPLINTERED,
          TestCluster.ALL.withHooks(false).withPruning(false).withOffload(OffloadMode.ALL));
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class OnCluster extends SqlFilesTest {
    private final TestCluster cluster;
    private final QueryOptions options;

    OnCluster(ClusterSettings settings, QueryOptions options) {
      this.cluster = new TestCluster(settings);
      this.options = options;
      cluster.engine().withExamples().withSampleTables();
    }

    @AfterAll
    void close() {
      cluster.close();
    }

    @Override
    protected TestEngine engine() {
      return cluster.engine();
    }

    @Override
    protected List<QueryOptions> modes() {
      return List.of(options);
    }

    @Override
    protected QueryResult query(String sql, QueryOptions mode) {
      QueryResult result = cluster.query(sql, mode);
      ClusterReport report = result.report().cluster();
      if (report.outcome() == ClusterReport.Outcome.LOCAL) {
        assertThat(report.reason())
            .as(sql)
            .containsAnyOf("reads no table", "volatile", "not those of files");
      }
      return result;
    }
  }
}
