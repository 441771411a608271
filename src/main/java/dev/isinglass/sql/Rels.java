package dev.isinglass.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.RelBuilders;
import dev.isinglass.sql.algebra.RelTypes;
import dev.isinglass.sql.algebra.Rexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/// Builds plain nodes, with none of the merging that Calcite's `RelBuilder` does.
final class Rels {
  private Rels() {}

  static List<Expr> columns(RelNode rel) {
    return columns(rel.getRowType());
  }

  static List<Expr> columns(RelDataType row) {
    return Exprs.columnsOf(RelTypes.schema(row).types());
  }

  static List<RexNode> references(RelNode rel) {
    return new ArrayList<>(RelBuilders.REX.identityProjects(rel.getRowType()));
  }

  /// @param values over the input's columns alone
  static RelNode project(RelNode input, List<Expr> values) {
    return project(
        input,
        values.stream().map(value -> Rexes.toRex(value, input.getRowType())).toList(),
        Set.of());
  }

  /// A column that is passed on keeps its name.
  static RelNode project(RelNode input, List<RexNode> values, Set<CorrelationId> variables) {
    List<RelDataTypeField> fields = input.getRowType().getFieldList();
    List<String> names =
        values.stream()
            .map(
                value ->
                    value instanceof RexInputRef ref
                        ? fields.get(ref.getIndex()).getName()
                        : "expr")
            .toList();
    return project(input, values, names, variables);
  }

  static RelNode project(
      RelNode input, List<RexNode> values, List<String> names, Set<CorrelationId> variables) {
    RelDataType row =
        RelTypes.FACTORY.createStructType(RexUtil.types(values), RelTypes.distinct(names));
    return new LogicalProject(
        input.getCluster(), input.getTraitSet(), List.of(), input, values, row, variables);
  }

  static RelNode filter(RelNode input, RexNode condition, Set<CorrelationId> variables) {
    return new LogicalFilter(
        input.getCluster(), input.getTraitSet(), input, condition, ImmutableSet.copyOf(variables));
  }

  /// Null unless every value is one that Calcite has a literal for.
  ///
  /// @param rows at least one, with the values of a column all of one type
  static @Nullable RelNode values(
      RelOptCluster cluster, List<String> names, List<List<Expr>> rows) {
    ImmutableList.Builder<ImmutableList<RexLiteral>> tuples = ImmutableList.builder();
    for (List<Expr> row : rows) {
      ImmutableList.Builder<RexLiteral> tuple = ImmutableList.builder();
      for (Expr value : row) {
        if (!(value instanceof Expr.Literal literal
            && Rexes.literal(literal) instanceof RexLiteral exact)) {
          return null;
        }
        tuple.add(exact);
      }
      tuples.add(tuple.build());
    }
    List<Field> fields =
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), rows.getFirst().get(i).type()))
            .toList();
    return new LogicalValues(
        cluster, cluster.traitSet(), RelTypes.rowType(new Schema(fields)), tuples.build());
  }
}
