package dev.isinglass.expr.function;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// One row of a call's arguments, read in place.
public final class RowCursor {
  private final Vector[] args;
  private final @Nullable String[] literals;
  private final Runnable checkCancelled;
  private int row;

  /// @param args which the caller fills for each batch
  public RowCursor(Expr.Call call, Vector[] args, Runnable checkCancelled) {
    this.args = args;
    this.checkCancelled = checkCancelled;
    this.literals = new String[args.length];
    for (int i = 0; i < args.length; i++) {
      if (call.args().get(i) instanceof Expr.Literal(String text, DataType _)) {
        literals[i] = text;
      }
    }
  }

  public RowCursor at(int row) {
    this.row = row;
    return this;
  }

  public int count() {
    return args.length;
  }

  /// Throws once the query is stopped: for work on one row that may be long.
  public Runnable cancellationCheck() {
    return checkCancelled;
  }

  public boolean isNull(int index) {
    return args[index].isNull(row);
  }

  /// Anything that is stored as an integer of 32 or 64 bits.
  public long integer(int index) {
    Vector values = args[index];
    return values.layout() == Layout.INT32
        ? values.values().getInt(row)
        : values.values().getLong(row);
  }

  public long integer(int index, long absent) {
    return index < args.length ? integer(index) : absent;
  }

  /// A DOUBLE.
  public double real(int index) {
    return args[index].values().getDouble(row);
  }

  /// The buffer in which a string lies from [#start] to [#end].
  public Buffer bytes(int index) {
    return args[index].text();
  }

  public int start(int index) {
    return args[index].start(row);
  }

  public int end(int index) {
    return args[index].end(row);
  }

  /// A copy of a string on the heap.
  public byte[] copy(int index) {
    HeapUse.checkArguments(args, row);
    return bytes(index).toArray(start(index), end(index) - start(index));
  }

  /// For a pattern or a format: a literal is the same object in every row, and costs nothing.
  public String text(int index) {
    String literal = literals[index];
    return literal != null ? literal : new String(copy(index), StandardCharsets.UTF_8);
  }

  public String text(int index, String absent) {
    return index < args.length ? text(index) : absent;
  }
}
