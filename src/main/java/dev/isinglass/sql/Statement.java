package dev.isinglass.sql;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/// A statement whose names are resolved and whose types are checked.
public sealed interface Statement {
  /// A SELECT, VALUES or DESCRIBE.
  ///
  /// Every expression is in the normal form of [dev.isinglass.sql.algebra.Rexes]. The nodes are:
  ///
  /// - `FileScan`, `LogicalValues`, `LogicalFilter` and `LogicalUnnest`.
  /// - `LogicalProject`, the only node that holds a `RexOver`. Its operator is one of
  ///   `Aggregates`, or one of Calcite's ranking and value functions, whose counts are BIGINT. Its
  ///   order keys state where NULLs go; see `WindowFrames` for its frame.
  /// - `LogicalJoin`: inner, left, right, full, semi or anti. `LogicalCorrelate`, inner or left,
  ///   for a LATERAL sub-query.
  /// - `LogicalAggregate`, whose group keys are the first columns of its input. It may have
  ///   grouping sets, which are distinct, and `GROUPING` calls. A percentile's arguments are
  ///   `(value, fraction)`.
  /// - `LogicalUnion`, `LogicalIntersect` and `LogicalMinus`, over inputs of the same types.
  /// - `LogicalSort`, whose keys state where NULLs go, and `LogicalLimit`.
  /// - `LogicalWithQuery`, one node that stands at each use of the query, and `LogicalRecursion`.
  ///
  /// Sub-queries are `RexSubQuery` nodes (scalar, EXISTS, IN and SOME; ALL is a negated SOME) in a
  /// filter, a project or a join condition. Both sides of IN and SOME have the same types, and
  /// floats compare as IEEE 754 says. A sub-query reads the outer row through a field of a
  /// `RexCorrelVariable` that is listed in `getVariablesSet()` of the node that holds it, and that
  /// stands for the first columns of that node's input (in a join, the left and then the right).
  ///
  /// @param columnNames the names for the result; unlike those of `rel`, they may repeat
  record Query(RelNode rel, List<String> columnNames) implements Statement {
    public Query {
      columnNames = List.copyOf(columnNames);
    }
  }

  /// Asks for the query's plan instead of its rows.
  ///
  /// @param analyze run the query too, and report what it did
  record Explain(Query query, boolean analyze) implements Statement {}
}
