package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.ExecutorSettings;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.storage.catalog.TableCatalog;

/// An engine's cluster, for all its queries.
public final class Cluster implements AutoCloseable {
  private final Transport transport;
  private final ClusterSettings settings;
  private final ExecutorSettings executors;
  private final TableCatalog catalog;

  /// Takes the transport over.
  public Cluster(
      Transport transport,
      ClusterSettings settings,
      ExecutorSettings executors,
      TableCatalog catalog) {
    this.transport = transport;
    this.settings = settings;
    this.executors = executors;
    this.catalog = catalog;
  }

  /// Decides what of a finished plan goes to the cluster. Nothing is sent before it runs.
  public Distribution distribute(PlanNode plan, ClusterQuery query) {
    return query.mode() == ClusterMode.OFF
        ? Distribution.none(ClusterReport.local("the cluster option is off"))
        : Distribution.of(plan, query, this);
  }

  /// How many tasks could run at once now; 0 without a driver or without executors.
  public int slots() {
    return transport.slots();
  }

  @Override
  public void close() {
    transport.close();
  }

  ClusterSettings settings() {
    return settings;
  }

  TableCatalog catalog() {
    return catalog;
  }

  /// As [Transport#link], to a driver that has the executors' settings.
  DriverLink link(Runnable checkpoint) {
    DriverLink link = transport.link(checkpoint);
    link.publishOnce(ExecutorSettings.NAME, () -> PortableValues.write(executors));
    return link;
  }
}
