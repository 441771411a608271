package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.ColumnView;
import java.util.List;

/// Runs a plugin's body over whole batches, through views of the engine's own vectors.
final class PluginEvaluator implements Evaluator {
  private final InstalledFunction function;
  private final BatchBody body;
  private final Evaluator[] args;
  private final VectorView[] views;
  private final List<ColumnView> arguments;
  private final VectorWriter writer;

  PluginEvaluator(Expr.Call call, Evaluators compiler) {
    function = PluginFunction.of(call);
    body = compiler.query().bind(call);
    args = compiler.compileAll(call.args());
    views = call.args().stream().map(arg -> new VectorView(arg.type())).toArray(VectorView[]::new);
    arguments = List.of(views);
    writer = new VectorWriter(compiler.vector(call.type()));
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    for (int i = 0; i < args.length; i++) {
      views[i].show(args[i].evaluate(batch));
    }
    Vector out = writer.start(size);
    body.evaluate(arguments, writer, 0, size);
    if (!writer.isComplete()) {
      throw new IsinglassException(
          ErrorCode.PLUGIN_FAILED,
          "Function %s of plugin %s did not write one result for each row"
              .formatted(function.name(), function.plugin().name()));
    }
    return out;
  }
}
