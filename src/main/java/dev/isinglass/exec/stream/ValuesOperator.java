package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.ValuesNode;
import java.util.List;

/// Delivers constant rows.
public record ValuesOperator(ValuesNode node, QueryContext context) implements Operator {
  @Override
  public Source open() {
    Memory memory = context.memory().child();
    Vector[] columns = Vector.allocate(node.schema().types(), memory);
    for (List<Expr.Literal> row : node.rows()) {
      for (int index = 0; index < columns.length; index++) {
        Values.append(columns[index], row.get(index).value());
      }
    }
    int count = node.rows().size();
    return new RowSource(Batch.of(count, columns), null, count, memory::close);
  }
}
