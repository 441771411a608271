package dev.isinglass.plan.subquery;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.rewrite.Trimming;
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
  static Relation prepare(Relation outerRows, BitSet columns, boolean exact, Stores stores) {
    Relation source = smallest(outerRows, columns, exact);
    boolean shared =
        exact
            ? !Repeatability.holds(source, columns)
                || Relations.contains(Trimming.trim(source, columns), Group.class::isInstance)
            : repeatablePart(source, columns).isEmpty();
    return shared && Properties.freeColumns(outerRows).isEmpty()
        ? stores.share(outerRows)
        : outerRows;
  }

  /// @param exact as for [#prepare]
  static Relation of(Relation outerRows, BitSet columns, boolean exact) {
    Relation source =
        repeatablePart(smallest(outerRows, columns, exact), columns)
            .orElseThrow(
                () -> unsupported("reads outer values that may differ when computed twice"));
    return trimmed(source, columns);
  }

  /// The rows without what only other columns need, such as earlier sub-queries.
  static Relation trimmed(Relation rows, BitSet columns) {
    return Relations.rewrite(
        Trimming.trim(rows, columns), node -> node instanceof Keep keep ? keep.input() : node);
  }

  /// Where two runs may differ, only a part below the cause is sure to hold all the values.
  private static Optional<Relation> repeatablePart(Relation node, BitSet columns) {
    return Repeatability.holds(node, columns)
        ? Optional.of(node)
        : partWith(node, columns).flatMap(part -> repeatablePart(part, columns));
  }

  static IsinglassException unsupported(String reason) {
    return new IsinglassException(
        ErrorCode.UNSUPPORTED,
        "This correlated sub-query is not supported, because it "
            + reason
            + "; write it as a join");
  }

  private static Relation smallest(Relation node, BitSet columns, boolean exact) {
    return partWith(node, columns)
        .filter(_ -> keepsAllRows(node) || (!exact && filtersBySubQuery(node)))
        .map(part -> smallest(part, columns, exact))
        .orElse(node);
  }

  private static boolean keepsAllRows(Relation node) {
    return switch (node) {
      case Compute _, Over _ -> true;
      case Pair pair when pair.kind() == JoinKind.INNER ->
          pair.conditions().isEmpty() && Properties.hasExactlyOneRow(pair.right());
      case Pair pair -> pair.kind() == JoinKind.LEFT || pair.kind() == JoinKind.MARK;
      default -> false;
    };
  }

  private static boolean filtersBySubQuery(Relation node) {
    return switch (node) {
      case Pair pair -> !pair.kind().givesRight();
      case Where(var input, var _) -> endsInSubQuery(input) || filtersBySubQuery(input);
      default -> false;
    };
  }

  private static boolean endsInSubQuery(Relation node) {
    return node instanceof Compute compute
        ? endsInSubQuery(compute.input())
        : node instanceof Pair && keepsAllRows(node);
  }

  /// An input that has all the columns, and every combination of them that the node gives.
  private static Optional<Relation> partWith(Relation node, BitSet columns) {
    List<Relation> parts = node.inputs();
    if (node instanceof Pair pair && pair.kind() != JoinKind.INNER) {
      parts = pair.kind() == JoinKind.FULL ? List.of() : List.of(pair.left());
    }
    return parts.stream()
        .filter(part -> columns.stream().allMatch(Relations.gives(part)::get))
        .findFirst();
  }
}
