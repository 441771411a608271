package dev.isinglass.sql.algebra;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/// Reads the frames of window calls. Calcite knows ROWS and RANGE only, so a GROUPS frame is kept
/// as a RANGE frame whose offsets are marked.
///
/// Offsets are never negative or NULL. In ROWS and GROUPS they are BIGINT literals. In RANGE they
/// are literals of a type that can be added to and subtracted from the one order key.
public final class WindowFrames {
  private static final SqlOperator GROUPS =
      SqlBasicFunction.create("GROUPS", ReturnTypes.ARG0, OperandTypes.ANY);

  private WindowFrames() {}

  /// The offset of a GROUPS frame.
  public static RexNode groups(RexNode count) {
    return RelBuilders.REX.makeCall(count.getType(), GROUPS, List.of(count));
  }

  /// False for a GROUPS frame without offsets, which means the same as the RANGE frame.
  public static boolean isGroups(RexWindow window) {
    return isMarked(window.getLowerBound().getOffset())
        || isMarked(window.getUpperBound().getOffset());
  }

  /// Rows or groups after the current one: negative for PRECEDING, 0 for CURRENT ROW.
  public static long distance(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return 0;
    }
    RexNode count = isMarked(offset) ? ((RexCall) offset).getOperands().getFirst() : offset;
    long distance = Objects.requireNonNull(((RexLiteral) count).getValueAs(Long.class));
    return bound.isPreceding() ? -distance : distance;
  }

  private static boolean isMarked(@Nullable RexNode offset) {
    return offset instanceof RexCall call && call.getOperator().equals(GROUPS);
  }
}
