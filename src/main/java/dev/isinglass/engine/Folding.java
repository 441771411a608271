package dev.isinglass.engine;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scalar.KernelFolder;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// Folds constants for one query. A plugin's code is run on the pool, as it would be for a row, so
/// that a body that never returns cannot keep the query from timing out.
record Folding(QueryContext context) implements ConstantFolder {
  @Override
  public Expr fold(Expr expr) {
    try (Memory memory = context.memory().child()) {
      ConstantFolder folder =
          new KernelFolder(new ExpressionCompiler(context.cancellation()::check), memory);
      if (!Exprs.contains(expr, part -> Exprs.isPluginCall(part) && !Exprs.readsRow(part))) {
        return folder.fold(expr);
      }
      CompletableFuture<Expr> folded = new CompletableFuture<>();
      Task task =
          () -> {
            folded.complete(folder.fold(expr));
            return Task.Progress.DONE;
          };
      context.run(List.of(task));
      return folded.join();
    }
  }
}
