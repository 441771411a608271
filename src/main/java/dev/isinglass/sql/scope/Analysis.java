package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.algebra.tools.Stores;
import dev.isinglass.storage.Tables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What all the parts of one statement share, and the counts that its limits apply to.
public final class Analysis {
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
  private final CompiledBodies bodies = new CompiledBodies();
  private final Binder binder;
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

  public Analysis(
      Tables tables,
      Functions functions,
      SqlLimits limits,
      List<? extends @Nullable Object> parameters,
      Workspace workspace,
      Binder binder) {
    this.binder = binder;
    this.workspace = workspace;
    this.tables = tables;
    this.functions = functions;
    this.limits = limits;
    this.parameters = parameters;
  }

  public Tables tables() {
    return tables;
  }

  public Functions functions() {
    return functions;
  }

  public SqlLimits limits() {
    return limits;
  }

  public Workspace workspace() {
    return workspace;
  }

  /// What is shared here is computed once for the whole statement.
  public Stores stores() {
    return stores;
  }

  /// The one time that every `now()` of the statement gives.
  public Instant now() {
    return now;
  }

  public CompiledBodies bodies() {
    return bodies;
  }

  public Binder binder() {
    return binder;
  }

  public @Nullable Object parameter(int number) {
    return parameters.get(number);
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
