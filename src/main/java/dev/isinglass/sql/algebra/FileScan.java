package dev.isinglass.sql.algebra;

import dev.isinglass.storage.Table;
import java.util.List;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;

/// Reads every column of a table, in the order of [Table#schema], so `_file` comes last.
public final class FileScan extends TableScan {
  private final Table source;

  public FileScan(RelOptCluster cluster, Table source) {
    super(cluster, cluster.traitSet(), List.of(), new Described(source));
    this.source = source;
  }

  public Table source() {
    return source;
  }

  /// Two `read_csv` calls with different options may share a name, so the digest holds the table.
  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("source", source);
  }

  private static final class Described extends RelOptAbstractTable {
    private final Table source;

    Described(Table source) {
      super(null, source.name(), RelTypes.rowType(source.schema()));
      this.source = source;
    }

    @Override
    public double getRowCount() {
      return (double) source.rows();
    }
  }
}
