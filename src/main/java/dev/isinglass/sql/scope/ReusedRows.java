package dev.isinglass.sql.scope;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Workspace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The rows of a WITH query, which is bound once, and all of whose uses must see the same rows.
///
/// One that is read several times is computed once if two runs could differ, or if it aggregates
/// all that it reads. Any other is written out at each use, where filters, hooks and joins reach
/// its scans.
public final class ReusedRows {
  private final String name;
  private final BoundQuery rows;
  private final boolean several;
  private @Nullable LogicalStore store;
  private boolean writtenOut;

  /// Holds the rows until their first use.
  ///
  /// @param several whether it may be used more than once
  public ReusedRows(String name, BoundQuery rows, boolean several) {
    this.name = name;
    this.rows = rows;
    this.several = several;
  }

  /// The rows for one more use.
  public BoundQuery use(Environment environment) {
    if (store == null && isComputedOnce(environment)) {
      store = environment.analysis().stores().share(rows.node()).store();
    }
    if (store != null) {
      return read(store, rows);
    }
    if (!writtenOut) {
      writtenOut = true;
      return rows;
    }
    if (several && Properties.isVolatile(rows.node())) {
      throw unsupported(
          "Reading twice %s, which calls a volatile function and depends on an enclosing query,"
              .formatted(name));
    }
    return rows.duplicate(Map.of());
  }

  /// Reads a store that holds these rows.
  public static BoundQuery read(LogicalStore store, BoundQuery rows) {
    Workspace workspace = rows.node().workspace();
    List<Variable> outputs = rows.columns().stream().map(workspace::newVariable).toList();
    return rows.with(new LogicalStoreScan(workspace, store, rows.columns(), outputs), outputs);
  }

  private boolean isComputedOnce(Environment environment) {
    LogicalNode node = rows.node();
    if (node instanceof LogicalRecurse recurse) {
      if (!Properties.standsAlone(node, recurse.rounds().latest())) {
        throw unsupported("A recursive WITH query that depends on an enclosing query");
      }
      return true;
    }
    return !writtenOut
        && (several || environment.inRecursion())
        && Properties.standsAlone(node)
        && (summarizes(node) || !Repeatability.holds(node, References.numbers(rows.columns())));
  }

  /// Whether it reads a table, and each one only through an aggregation.
  private static boolean summarizes(LogicalNode node) {
    return node.contains(LogicalScan.class::isInstance) && !passesTableRows(node);
  }

  private static boolean passesTableRows(LogicalNode node) {
    return node instanceof LogicalScan
        || (!(node instanceof LogicalAggregate)
            && node.inputs().stream().anyMatch(ReusedRows::passesTableRows));
  }

  private static IsinglassException unsupported(String what) {
    return new IsinglassException(ErrorCode.UNSUPPORTED, what + " is not supported");
  }
}
