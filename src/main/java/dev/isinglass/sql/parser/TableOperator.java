package dev.isinglass.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A clause that makes one table of another. It is parsed as `SELECT * FROM source WHERE
/// mark(NULL, operand, …)`.
public sealed interface TableOperator extends Mark {
  /// An expression in the clause.
  ///
  /// @param operand its position among the mark's operands
  /// @param text as it is written
  record Term(int operand, String text, @Nullable String alias) {}

  /// `key IN (values)`.
  ///
  /// @param values empty if they are to be read from the source
  record Axis(Term key, List<Term> values) {}

  /// PIVOT.
  ///
  /// @param groups empty for all the columns that nothing else names
  record Pivot(List<Axis> axes, List<Term> aggregates, List<Term> groups)
      implements TableOperator {}

  /// UNPIVOT.
  ///
  /// @param allBut whether `columns` are the ones that stay as they are
  record Unpivot(
      List<Term> columns, boolean allBut, String name, List<String> values, boolean keepsNulls)
      implements TableOperator {}

  /// TABLESAMPLE.
  ///
  /// @param size a percentage, or for `RESERVOIR` a number of rows
  record TableSample(Method method, Term size, @Nullable Term seed) implements TableOperator {
    public enum Method {
      BERNOULLI,
      SYSTEM,
      RESERVOIR
    }
  }

  record Summarize() implements TableOperator {}
}
