package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.function.RowCursor;
import dev.isinglass.expr.function.RowFunction;
import dev.isinglass.expr.function.RowKernel;
import dev.isinglass.expr.function.RowOutput;
import dev.isinglass.expr.function.VectorKernel;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/// Evaluates a call's arguments and runs its [Implementation].
final class CallEvaluator implements Evaluator {
  private final Expr.Call call;
  private final Implementation implementation;
  private final Evaluator[] evaluators;
  private final Memory memory;
  private final Runnable checkCancelled;
  private final Vector[] args;
  private final Vector out;
  private final RowCursor cursor;
  private final RowOutput output;
  private final int strict;
  private final RowList standIns = new RowList();
  private Vector @Nullable [] cleaned;

  CallEvaluator(Expr.Call call, Implementation implementation, Evaluators compiler) {
    this.call = call;
    this.implementation = implementation;
    this.evaluators = compiler.compileAll(call.args());
    this.memory = compiler.memory();
    this.checkCancelled = compiler.query().cancellationCheck();
    this.args = new Vector[evaluators.length];
    this.out = new Vector(call.type(), memory);
    this.cursor = new RowCursor(call, args, checkCancelled);
    this.output = new RowOutput(out);
    this.strict = Math.min(implementation.strictArguments(), evaluators.length);
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    for (int i = 0; i < args.length; i++) {
      args[i] = evaluators[i].evaluate(batch);
    }
    VectorKernel kernel = implementation.kernel();
    if (kernel != null && (run(kernel, args, size) || runWithoutNulls(kernel, size))) {
      for (Vector arg : args) {
        out.addNullsOf(arg);
      }
      return out;
    }
    out.clear();
    RowArguments boxed = new RowArguments(args.length);
    RowKernel rowKernel = implementation.rowKernel();
    boolean mayHaveNulls = false;
    for (Vector arg : args) {
      mayHaveNulls |= arg.mayHaveNulls();
    }
    try {
      for (int row = 0; row < size; row++) {
        checkCancelled.run();
        if (mayHaveNulls && isNull(row)) {
          out.appendNull();
        } else if (rowKernel != null) {
          rowKernel.apply(cursor.at(row), output);
        }
        if (out.size() == row) {
          Values.append(out, apply(boxed, row));
        }
      }
    } finally {
      HeapUse.release();
    }
    return out;
  }

  private boolean run(VectorKernel kernel, Vector[] values, int size) {
    out.reset(size);
    try {
      return kernel.apply(values, out, size);
    } catch (ArithmeticException | DateTimeException outOfRange) {
      return false;
    }
  }

  /// The kernel may have stumbled over what lies under a NULL: another row stands in for those.
  private boolean runWithoutNulls(VectorKernel kernel, int size) {
    int present = 0;
    while (present < size && isNull(present)) {
      present++;
    }
    int[] rows = standIns.room(size);
    boolean anyNull = false;
    for (int row = 0; row < size; row++) {
      rows[row] = isNull(row) ? present : row;
      anyNull |= rows[row] != row;
    }
    if (!anyNull || present == size) {
      return false;
    }
    if (cleaned == null) {
      cleaned = Vector.allocate(call.args().stream().map(Expr::type).toList(), memory);
    }
    for (int i = 0; i < args.length; i++) {
      Copy.gather(args[i], rows, size, cleaned[i]);
    }
    return run(kernel, cleaned, size);
  }

  private boolean isNull(int row) {
    for (int i = 0; i < strict; i++) {
      if (args[i].isNull(row)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Object apply(RowArguments boxed, int row) {
    RowFunction function = implementation.byRow();
    if (function == null) {
      throw outOfRange(((DeclaredCallee) call.function()).declaration().usage());
    }
    HeapUse.checkArguments(args, row);
    for (int i = 0; i < args.length; i++) {
      boxed.set(
          i,
          call.args().get(i) instanceof Expr.Literal literal
              ? literal.value()
              : Values.borrow(args[i], row));
    }
    try {
      Object result = function.apply(boxed);
      Object fitted = result == null ? null : Casts.fit(result, call.type());
      if (result != null && fitted == null) {
        throw outOfRange(boxed.describe(call));
      }
      return fitted;
    } catch (ArithmeticException | DateTimeException outOfRange) {
      throw outOfRange(boxed.describe(call));
    }
  }

  private IsinglassException outOfRange(String what) {
    return Errors.arithmetic(what + " is out of range for " + call.type());
  }
}
