package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.algebra.tools.Stores;
import dev.isinglass.storage.Tables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What all the parts of one statement share, and the counts that its limits apply to.
final class Analysis {
  /// WITH queries and function bodies are copied to each use, so a short text can stand for an
  /// enormous tree. This many expression nodes may be copied.
  private static final long LARGEST_EXPANSION = 2_000_000;

  /// What a SELECT counts as, in expression nodes.
  private static final int QUERY_SIZE = 100;

  /// What a column that a join or a `*` passes on counts as.
  private static final int COLUMN_SIZE = 4;

  private final Tables tables;
  private final Functions functions;
  private final SqlLimits limits;
  private final List<? extends @Nullable Object> parameters;
  private final Workspace workspace;
  private final Stores stores = new Stores();
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
  private @Nullable SqlBodies bodies;
  private long joins;
  private long size;
  private long volatileCalls;

  /// As `size`, but never taken back: a WITH query that is not used has been built all the same.
  private long built;

  /// The counts at one moment, or between two.
  record Usage(long joins, long size, long volatileCalls) {
    Usage since(Usage earlier) {
      return new Usage(
          joins - earlier.joins, size - earlier.size, volatileCalls - earlier.volatileCalls);
    }
  }

  Analysis(
      Tables tables,
      Functions functions,
      SqlLimits limits,
      List<? extends @Nullable Object> parameters,
      Workspace workspace) {
    this.workspace = workspace;
    this.tables = tables;
    this.functions = functions;
    this.limits = limits;
    this.parameters = parameters;
  }

  Tables tables() {
    return tables;
  }

  Functions functions() {
    return functions;
  }

  SqlLimits limits() {
    return limits;
  }

  Workspace workspace() {
    return workspace;
  }

  /// What is shared here is computed once for the whole statement.
  Stores stores() {
    return stores;
  }

  /// The one time that every `now()` of the statement gives.
  Instant now() {
    return now;
  }

  SqlBodies bodies() {
    if (bodies == null) {
      bodies = new SqlBodies(this);
    }
    return bodies;
  }

  @Nullable Object parameter(int number) {
    return parameters.get(number);
  }

  Usage usage() {
    return new Usage(joins, size, volatileCalls);
  }

  /// Takes back what was counted since `before`, to be counted at each use instead.
  Usage takeBack(Usage before) {
    Usage taken = usage().since(before);
    count(before.since(usage()));
    return taken;
  }

  void countJoin() {
    count(new Usage(1, 0, 0));
  }

  void countQuery() {
    count(new Usage(0, QUERY_SIZE, 0));
  }

  void countNodes(long nodes) {
    built += nodes;
    count(new Usage(0, nodes, 0));
  }

  void countColumns(int columns) {
    countNodes((long) COLUMN_SIZE * columns);
  }

  /// `ROW(a, a)` doubles a type, and a chain of sub-queries can do so again and again.
  void countType(DataType type) {
    for (Field child : type.children()) {
      countNodes(1);
      countType(child.type());
    }
  }

  void countVolatileCall() {
    volatileCalls++;
  }

  void count(Usage more) {
    joins += more.joins;
    size += more.size;
    volatileCalls += more.volatileCalls;
    if (joins > limits.joins()) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "The statement has more than " + limits.joins() + " joins");
    }
    if (Math.max(size, built) > LARGEST_EXPANSION) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "The statement is too large once each *, WITH query and function is written out");
    }
  }
}
