package dev.isinglass.hooks.pair;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.Intervals;
import java.util.List;

/// One ordered value that each row of one side of a join has.
public sealed interface Axis {
  DataType type();

  /// An expression over the side's columns.
  record Value(Expr expr) implements Axis {
    @Override
    public DataType type() {
      return expr.type();
    }
  }

  /// One end of the range that a call's implies hook allows an argument from the other side, given
  /// this row's arguments as constants: the western edge of a polygon, for one.
  ///
  /// @param own the positions of the arguments that this side decides
  record Edge(Expr.Call call, List<Integer> own, int argument, boolean upper) implements Axis {
    @Override
    public DataType type() {
      return call.args().get(argument).type();
    }
  }

  /// The number that the hash table gave the row's equal keys.
  record KeyNumber() implements Axis {
    @Override
    public DataType type() {
      return DataType.INTEGER;
    }
  }

  /// Whether the type's values are ordered and fit in 64 bits.
  static boolean isNarrow(DataType type) {
    return Intervals.isOrdered(type) && type.layout().isFixed() && type.layout().width() <= 8;
  }
}
