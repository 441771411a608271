package dev.isinglass.sql.algebra;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;

/// What Calcite needs to build nodes, set up so that it compiles nothing. No rule is run on them.
public final class RelBuilders {
  /// Shared by all queries; it holds no state of its own.
  public static final RexBuilder REX = RexLiterals.BUILDER;

  private static final MetadataHandlerProvider METADATA = new SharedHandlers();

  private RelBuilders() {}

  /// A cluster for the nodes of one query.
  public static RelOptCluster newCluster() {
    HepPlanner planner = new HepPlanner(HepProgram.builder().build());
    RelOptCluster cluster = RelOptCluster.create(planner, REX);
    cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(METADATA));
    return cluster;
  }

  /// Reflective handlers, made once; Calcite's default would compile them with Janino.
  private static final class SharedHandlers implements MetadataHandlerProvider {
    private final MetadataHandlerProvider source =
        new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);
    private final Map<Class<?>, Object> handlers = new ConcurrentHashMap<>();

    @Override
    public <H extends MetadataHandler<?>> H handler(Class<H> kind) {
      return kind.cast(handlers.computeIfAbsent(kind, _ -> source.handler(kind)));
    }
  }
}
