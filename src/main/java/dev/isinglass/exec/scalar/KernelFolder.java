package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;

/// Folds constants by running their kernels on one row. Thread-safe.
///
/// A comparison whose other side has become a literal also loses a cast that it no longer needs.
public final class KernelFolder implements ConstantFolder {
  private static final Batch ONE_ROW = Batch.of(1);

  private final ExpressionCompiler compiler;
  private final Memory memory;

  /// A folder that borrows buffers from `memory`, each for no longer than one fold.
  public KernelFolder(ExpressionCompiler compiler, Memory memory) {
    this.compiler = compiler;
    this.memory = memory;
  }

  @Override
  public Expr fold(Expr expr) {
    return Exprs.rewrite(
        expr, node -> isFoldable(node) ? valueOf(node) : Coercion.unwrapCast(node));
  }

  private static boolean isFoldable(Expr expr) {
    return !(expr instanceof Expr.Literal)
        && !Exprs.contains(expr, part -> part instanceof Expr.Column)
        && !Exprs.isVolatile(expr);
  }

  private Expr valueOf(Expr expr) {
    try (Memory scope = memory.child()) {
      return new Expr.Literal(
          Values.get(compiler.compile(expr, scope).evaluate(ONE_ROW), 0), expr.type());
    } catch (IsinglassException failure) {
      if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.TIMEOUT) {
        throw failure;
      }
      return expr;
    }
  }
}
