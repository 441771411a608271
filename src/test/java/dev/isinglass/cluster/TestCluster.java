package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.testing.TestEngine;

/// A [TestEngine] whose cluster is an [InProcessTransport].
public final class TestCluster implements AutoCloseable {
  public static final QueryOptions ALL = QueryOptions.DEFAULT.withCluster(ClusterMode.ALL);
  public static final QueryOptions OFF = QueryOptions.DEFAULT.withCluster(ClusterMode.OFF);

  /// As with huge tables: many tasks, every join and grouping partitioned, and results in pages.
  public static final ClusterSettings SPLINTERED =
      new ClusterSettings(0, 16 << 10, 0, 2 << 10, 1L << 30);

  private final TestEngine engine;
  private InProcessTransport transport;

  public TestCluster(ClusterSettings settings) {
    engine =
        new TestEngine(
            (builder, state) -> {
              transport = new InProcessTransport(state.resolveSibling("executor"));
              return builder.cluster(transport, settings);
            });
  }

  public TestEngine engine() {
    return engine;
  }

  InProcessTransport transport() {
    return transport;
  }

  /// Runs a query with `cluster=all`. A fallback would hide a fault, so none is allowed.
  public QueryResult query(String sql) {
    return query(sql, ALL);
  }

  public QueryResult query(String sql, QueryOptions options) {
    try {
      QueryResult result = engine.query(sql, options);
      ClusterReport cluster = result.report().cluster();
      assertThat(cluster.outcome())
          .as(cluster.reason())
          .isNotEqualTo(ClusterReport.Outcome.FALLBACK);
      return result;
    } finally {
      assertThat(transport.leftovers()).as("after %s", sql).isEmpty();
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
