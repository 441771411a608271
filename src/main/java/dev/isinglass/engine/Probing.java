package dev.isinglass.engine;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Runs the plan of a question that [Probes] has, within its query's memory and time.
final class Probing {
  private Probing() {}

  /// The values of the plan's one column.
  static List<Expr.Literal> values(
      Plan question, Engine engine, QueryContext query, boolean hooks) {
    DataType type = question.schema().type(0);
    List<Expr.Literal> values = new ArrayList<>();
    try (Memory memory = query.memory().child()) {
      // Each plan numbers its own dynamic filters, so it cannot share the query's context.
      QueryContext context =
          new QueryContext(
              memory,
              engine.scheduler(),
              query.cancellation(),
              query.decisions(),
              engine.spillFolder());
      try (Source source = new Operators(context, hooks).of(question.root()).open();
          Exchange rows = Exchange.toClient(source, List.of(type), false, context)) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          for (int row = 0; row < batch.size(); row++) {
            values.add(new Expr.Literal(Values.get(batch.column(0), row), type));
          }
        }
      }
    }
    return values;
  }
}
