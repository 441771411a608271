package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayList;
import java.util.List;

/// Counts how large a statement becomes when it is written out, and refuses it past the limits.
public final class Expansion {
  /// WITH queries and function bodies are copied to each use, so a short text can stand for an
  /// enormous tree. This many expression nodes may be copied.
  private static final long LARGEST_EXPANSION = 2_000_000;

  /// What a SELECT counts as, in expression nodes.
  private static final int QUERY_SIZE = 100;

  /// What a column that a join or a `*` passes on counts as.
  private static final int COLUMN_SIZE = 4;

  private final int mostJoins;
  private final List<String> openViews = new ArrayList<>();
  private long joins;
  private long size;
  private long volatileCalls;

  /// As `size`, but never taken back: a WITH query that is not used has been built all the same.
  private long built;

  /// The counts at one moment, or between two.
  public record Usage(long joins, long size, long volatileCalls) {
    public Usage since(Usage earlier) {
      return new Usage(
          joins - earlier.joins, size - earlier.size, volatileCalls - earlier.volatileCalls);
    }
  }

  Expansion(int mostJoins) {
    this.mostJoins = mostJoins;
  }

  public Usage usage() {
    return new Usage(joins, size, volatileCalls);
  }

  /// Takes back what was counted since `before`, to be counted at each use instead.
  public Usage takeBack(Usage before) {
    Usage taken = usage().since(before);
    count(before.since(usage()));
    return taken;
  }

  /// Notes that a view is being written out, until [#leaveView].
  public void enterView(String name) {
    if (openViews.contains(name)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "A view cannot read itself: " + String.join(" reads ", openViews) + " reads " + name);
    }
    openViews.add(name);
  }

  public void leaveView() {
    openViews.removeLast();
  }

  public boolean isInView() {
    return !openViews.isEmpty();
  }

  public void countJoin() {
    count(new Usage(1, 0, 0));
  }

  public void countQuery() {
    count(new Usage(0, QUERY_SIZE, 0));
  }

  public void countNodes(long nodes) {
    built += nodes;
    count(new Usage(0, nodes, 0));
  }

  public void countColumns(int columns) {
    countNodes((long) COLUMN_SIZE * columns);
  }

  /// `ROW(a, a)` doubles a type, and a chain of sub-queries can do so again and again.
  void countType(DataType type) {
    for (Field child : type.children()) {
      countNodes(1);
      countType(child.type());
    }
  }

  public void countVolatileCall() {
    volatileCalls++;
  }

  public void count(Usage more) {
    joins += more.joins;
    size += more.size;
    volatileCalls += more.volatileCalls;
    if (joins > mostJoins) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "The statement has more than " + mostJoins + " joins");
    }
    if (Math.max(size, built) > LARGEST_EXPANSION) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "The statement is too large once each *, WITH query and function is written out");
    }
  }
}
