package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;

/// Computes one named column for each expression.
public record Project(PlanNode input, List<Expr> exprs, List<String> names) implements UnaryNode {
  public Project {
    exprs = List.copyOf(exprs);
    names = List.copyOf(names);
  }

  @Override
  public Schema schema() {
    return new Schema(
        IntStream.range(0, exprs.size())
            .mapToObj(i -> new Field(names.get(i), exprs.get(i).type()))
            .toList());
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Project(input, exprs, names);
  }
}
