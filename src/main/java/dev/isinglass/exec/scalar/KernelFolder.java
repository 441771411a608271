package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.nested.NestedFunctions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Folds constants by running their kernels on one row. Thread-safe.
///
/// A comparison whose other side has become a literal also loses a cast that it no longer needs.
public final class KernelFolder implements ConstantFolder {
  private static final Batch ONE_ROW = Batch.of(1);
  private static final long ALWAYS_FOLDED_BYTES = 4 << 10;
  private static final long MOST_GROWTH = 8;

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
        expr, node -> isFoldable(node) ? valueOf(node, expr) : Coercion.unwrapCast(node));
  }

  /// Whether a value is in proportion to the literals that it came from. A plan is on the heap and
  /// in the report, so `repeat('x', 10000000)` is better left as it is.
  private static boolean isModest(Vector value, Expr origin) {
    long bytes = value.layout() == Layout.BYTES ? value.end(0) - value.start(0) : 0;
    return bytes <= ALWAYS_FOLDED_BYTES || bytes <= MOST_GROWTH * literalBytes(origin);
  }

  private static long literalBytes(Expr expr) {
    return expr instanceof Expr.Literal literal
        ? bytes(literal.value())
        : expr.args().stream().mapToLong(KernelFolder::literalBytes).sum();
  }

  private static long bytes(@Nullable Object value) {
    return switch (value) {
      case String text -> text.length();
      case byte[] binary -> binary.length;
      case List<?> items -> items.stream().mapToLong(item -> 1 + bytes(item)).sum();
      case null, default -> Long.BYTES;
    };
  }

  private static boolean isFoldable(Expr expr) {
    return !(expr instanceof Expr.Literal)
        && !Exprs.isCall(expr, NestedFunctions.GENERATE_SERIES)
        && !Exprs.readsRow(expr)
        && !Exprs.isVolatile(expr);
  }

  private Expr valueOf(Expr expr, Expr origin) {
    try (Memory scope = memory.child()) {
      Vector value = compiler.compile(expr, scope).evaluate(ONE_ROW);
      return isModest(value, origin) ? new Expr.Literal(Values.get(value, 0), expr.type()) : expr;
    } catch (IsinglassException failure) {
      if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.TIMEOUT) {
        throw failure;
      }
      return expr;
    }
  }
}
