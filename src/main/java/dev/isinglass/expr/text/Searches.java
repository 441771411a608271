package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.RowOrder;
import dev.isinglass.expr.function.VectorKernel;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// `LIKE`, `strpos` and their kin: text searched for a second argument, which is prepared again
/// only when it differs from the previous row's. So a malformed pattern fails only if a row that
/// is not NULL reaches it.
public final class Searches implements VectorKernel {
  public enum Mode {
    LIKE,
    LIKE_IN_ANY_CASE,
    PREFIX,
    SUFFIX,
    ANYWHERE,
    POSITION
  }

  /// A truth as 0 or 1, or a position.
  @FunctionalInterface
  private interface Search {
    int in(Buffer text, int start, int end);
  }

  private final Mode mode;
  private final boolean constant;
  private @Nullable Search search;

  public Searches(Mode mode, Expr.Call call) {
    this.mode = mode;
    constant =
        call.args().stream()
            .skip(1)
            .allMatch(arg -> arg instanceof Expr.Literal(String _, DataType _));
  }

  @Override
  public boolean apply(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    Buffer text = in.text();
    Vector last = args[args.length - 1];
    int preparedRow = -1;
    for (int row = 0; row < size; row++) {
      if (in.isNull(row) || (!constant && (args[1].isNull(row) || last.isNull(row)))) {
        continue;
      }
      if (search == null || (!constant && !isSame(args[1], last, preparedRow, row))) {
        search = prepare(string(args[1], row), args.length > 2 ? string(last, row) : "\\");
        preparedRow = row;
      }
      int found = search.in(text, in.start(row), in.end(row));
      if (mode == Mode.POSITION) {
        out.values().setInt(row, found);
      } else {
        out.values().setByte(row, found);
      }
    }
    return true;
  }

  private static boolean isSame(Vector pattern, Vector escape, int earlier, int row) {
    return earlier >= 0
        && RowOrder.same(pattern, earlier, pattern, row)
        && RowOrder.same(escape, earlier, escape, row);
  }

  private static String string(Vector values, int row) {
    return String.valueOf(Values.get(values, row));
  }

  private Search prepare(String sought, String escape) {
    if (mode == Mode.LIKE || mode == Mode.LIKE_IN_ANY_CASE) {
      LikePattern pattern = new LikePattern(sought, escape, mode == Mode.LIKE_IN_ANY_CASE);
      return (text, start, end) -> pattern.matches(text, start, end) ? 1 : 0;
    }
    Needle needle = new Needle(sought.getBytes(StandardCharsets.UTF_8));
    return switch (mode) {
      case PREFIX -> (text, start, end) -> needle.isAt(text, start, end) ? 1 : 0;
      case SUFFIX ->
          (text, start, end) ->
              needle.isAt(text, Math.max(start, end - needle.length()), end) ? 1 : 0;
      case ANYWHERE -> (text, start, end) -> ~needle.find(text, start, end) >>> 31;
      default ->
          (text, start, end) -> {
            int found = needle.find(text, start, end);
            return found < 0 ? 0 : Utf8.length(text, start, found) + 1;
          };
    };
  }
}
