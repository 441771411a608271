package dev.isinglass.expr.function;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;

/// The fast form of a function for which a NULL argument gives NULL. It pays no heed to NULLs, so
/// it must survive any value in any row.
@FunctionalInterface
public interface VectorKernel {
  /// Fills `out`, which was reset to `size` rows.
  ///
  /// @return false if some row is beyond it: an error, or a value that needs the slow form
  boolean apply(Vector[] args, Vector out, int size);

  /// A loop over one fixed-width argument.
  @FunctionalInterface
  interface Unary {
    boolean apply(Buffer in, Buffer out, int size);
  }

  /// A loop over two fixed-width arguments.
  @FunctionalInterface
  interface Binary {
    boolean apply(Buffer left, Buffer right, Buffer out, int size);
  }

  static VectorKernel unary(Unary loop) {
    return (args, out, size) -> loop.apply(args[0].values(), out.values(), size);
  }

  static VectorKernel binary(Binary loop) {
    return (args, out, size) -> loop.apply(args[0].values(), args[1].values(), out.values(), size);
  }

  default VectorKernel orElse(VectorKernel slower) {
    return (args, out, size) -> apply(args, out, size) || slower.apply(args, out, size);
  }
}
