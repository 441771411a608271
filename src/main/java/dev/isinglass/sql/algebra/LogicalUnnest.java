package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/// Repeats each input row once for each element of its list or map columns, which advance side by
/// side. Calcite's `Uncollect` would need a correlated join to keep the input's columns.
///
/// The output is the input's columns, then [#produced].
public final class LogicalUnnest extends SingleRel {
  private final List<Integer> columns;
  private final boolean ordinality;
  private final boolean outer;

  /// @param outer keep a row without elements, once, with NULLs
  public LogicalUnnest(RelNode input, List<Integer> columns, boolean ordinality, boolean outer) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.columns = List.copyOf(columns);
    this.ordinality = ordinality;
    this.outer = outer;
  }

  public List<Integer> columns() {
    return columns;
  }

  public boolean ordinality() {
    return ordinality;
  }

  public boolean outer() {
    return outer;
  }

  /// One column for each list and two for each map, then perhaps the BIGINT position from 1.
  public List<Field> produced() {
    List<Field> produced = new ArrayList<>();
    for (int column : columns) {
      produced.addAll(
          RelTypes.toData(getInput().getRowType().getFieldList().get(column).getType()).children());
    }
    if (ordinality) {
      produced.add(new Field("ordinality", DataType.BIGINT));
    }
    return produced;
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder row = RelTypes.FACTORY.builder();
    row.addAll(getInput().getRowType().getFieldList());
    produced().forEach(field -> row.add(field.name(), RelTypes.toRel(field.type())));
    return row.uniquify().build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new LogicalUnnest(sole(inputs), columns, ordinality, outer);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("columns", columns)
        .itemIf("ordinality", true, ordinality)
        .itemIf("outer", true, outer);
  }
}
