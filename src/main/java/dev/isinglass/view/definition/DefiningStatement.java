package dev.isinglass.view.definition;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.SqlBodiedFunction;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement that defines or changes something, and gives no rows. Only the admin may run one.
public sealed interface DefiningStatement {
  /// Its first words, for messages.
  default String verb() {
    return switch (this) {
      case CreateView view -> view.materialized ? "CREATE MATERIALIZED VIEW" : "CREATE VIEW";
      case CreateFunction _ -> "CREATE FUNCTION";
      case Drop drop -> "DROP " + drop.subject.words();
      case RefreshTable _ -> "REFRESH TABLE";
      case RefreshView _ -> "REFRESH MATERIALIZED VIEW";
      case CommentOn comment -> "COMMENT ON " + comment.subject.words();
    };
  }

  /// What a statement is about.
  enum Subject {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    FUNCTION,
    COLUMN;

    /// As it is written in SQL.
    public String words() {
      return name().replace('_', ' ');
    }
  }

  /// What CREATE does if the name is taken.
  enum IfTaken {
    FAIL,
    REPLACE,
    KEEP
  }

  /// A part of the statement that is parsed on its own.
  record Excerpt(String sql, IsinglassException.Position start) {
    /// Runs a step over the excerpt, and gives its failure a position in the whole statement.
    public <T> T read(Function<String, T> step) {
      try {
        return step.apply(sql);
      } catch (IsinglassException failure) {
        IsinglassException.Position at = failure.position().orElseThrow(() -> failure);
        throw new IsinglassException(
            failure.code(),
            failure.detail(),
            new IsinglassException.Position(
                start.line() + at.line() - 1,
                at.column() + (at.line() == 1 ? start.column() - 1 : 0)),
            failure.getCause());
      }
    }
  }

  /// `CREATE VIEW` and `CREATE MATERIALIZED VIEW`.
  record CreateView(
      String name, IfTaken ifTaken, boolean materialized, List<String> clusterBy, Excerpt query)
      implements DefiningStatement {}

  record CreateFunction(
      String name,
      IfTaken ifTaken,
      List<SqlBodiedFunction.Argument> arguments,
      String returnType,
      Excerpt body)
      implements DefiningStatement {}

  record Drop(Subject subject, String name, boolean ifExists) implements DefiningStatement {}

  /// `REFRESH TABLE name`.
  record RefreshTable(String name) implements DefiningStatement {}

  record RefreshView(String name) implements DefiningStatement {}

  /// `COMMENT ON`.
  ///
  /// @param name for a column, that of its table or view
  /// @param text null removes the comment
  record CommentOn(Subject subject, String name, @Nullable String column, @Nullable String text)
      implements DefiningStatement {}
}
