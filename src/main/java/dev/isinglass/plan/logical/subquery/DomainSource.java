package dev.isinglass.plan.logical.subquery;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Trimming;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Chooses the part of an outer query that is run a second time, to list the values that a
/// sub-query is asked about. It must miss none, and should hold no earlier sub-query: else each
/// further one would double the plan.
final class DomainSource {
  private DomainSource() {}

  /// The outer rows, computed once and shared where a second run would not do, or would repeat an
  /// earlier sub-query.
  ///
  /// @param exact whether a value that no outer row has could raise an error in the sub-query
  static LogicalNode prepare(LogicalNode outerRows, BitSet columns, boolean exact, Stores stores) {
    LogicalNode source = smallest(outerRows, columns, exact);
    boolean shared =
        exact
            ? !Repeatability.holds(source, columns)
                || Trimming.trim(source, columns).contains(LogicalAggregate.class::isInstance)
            : repeatablePart(source, columns).isEmpty();
    return shared && Properties.freeColumns(outerRows).isEmpty()
        ? stores.share(outerRows)
        : outerRows;
  }

  /// @param exact as for [#prepare]
  static LogicalNode of(LogicalNode outerRows, BitSet columns, boolean exact) {
    LogicalNode source =
        repeatablePart(smallest(outerRows, columns, exact), columns)
            .orElseThrow(
                () -> unsupported("reads outer values that may differ when computed twice"));
    return Trimming.essence(source, columns);
  }

  /// Where two runs may differ, only a part below the cause is sure to hold all the values.
  private static Optional<LogicalNode> repeatablePart(LogicalNode node, BitSet columns) {
    return Repeatability.holds(node, columns)
        ? Optional.of(node)
        : partWith(node, columns).flatMap(part -> repeatablePart(part, columns));
  }

  static IsinglassException unsupported(String reason) {
    return new IsinglassException(
        ErrorCode.UNSUPPORTED,
        "This correlated sub-query is not supported, because it %s; write it as a join"
            .formatted(reason));
  }

  private static LogicalNode smallest(LogicalNode node, BitSet columns, boolean exact) {
    return partWith(node, columns)
        .filter(_ -> keepsAllRows(node) || (!exact && filtersBySubQuery(node)))
        .map(part -> smallest(part, columns, exact))
        .orElse(node);
  }

  private static boolean keepsAllRows(LogicalNode node) {
    return switch (node) {
      case LogicalProject _, LogicalWindow _ -> true;
      case LogicalJoin join when join.kind() == JoinKind.INNER ->
          join.conditions().isEmpty() && Properties.hasExactlyOneRow(join.right());
      case LogicalJoin join -> join.kind() == JoinKind.LEFT || join.kind() == JoinKind.MARK;
      default -> false;
    };
  }

  private static boolean filtersBySubQuery(LogicalNode node) {
    return switch (node) {
      case LogicalJoin join -> !join.kind().givesRight();
      case LogicalFilter _ -> endsInSubQuery(node.input()) || filtersBySubQuery(node.input());
      default -> false;
    };
  }

  private static boolean endsInSubQuery(LogicalNode node) {
    return node instanceof LogicalProject project
        ? endsInSubQuery(project.input())
        : node instanceof LogicalJoin && keepsAllRows(node);
  }

  /// An input that has all the columns, and every combination of them that the node gives.
  private static Optional<LogicalNode> partWith(LogicalNode node, BitSet columns) {
    List<LogicalNode> parts = node.inputs();
    if (node instanceof LogicalJoin join && join.kind() != JoinKind.INNER) {
      parts = join.kind() == JoinKind.FULL ? List.of() : List.of(join.left());
    }
    return parts.stream().filter(part -> columns.stream().allMatch(part.gives()::get)).findFirst();
  }
}
