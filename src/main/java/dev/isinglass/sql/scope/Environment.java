package dev.isinglass.sql.scope;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.parser.SourceText;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.storage.Tables;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a query can see from where it stands.
///
/// @param withQueries the innermost first
/// @param outer the nearest enclosing query whose columns are visible
/// @param stores where rows may be shared: a recursion's step shares them for one round
/// @param inRecursion whether it stands within a recursion's step, which runs many times
/// @param inGroupingSets whether it is the FROM of grouping sets, which may blank just one of two
///     equal columns
public record Environment(
    Analysis analysis,
    SourceText text,
    List<WithQuery> withQueries,
    @Nullable OuterRow outer,
    Stores stores,
    boolean inRecursion,
    boolean inGroupingSets) {
  public Environment(Analysis analysis, SourceText text) {
    this(analysis, text, List.of(), null, analysis.stores(), false, false);
  }

  public Tables tables() {
    return Objects.requireNonNull(analysis.tables(), "A function's body holds no query");
  }

  public Supplement supplement() {
    return expansion().isInView() ? Supplement.NONE : analysis.supplement();
  }

  public Expansion expansion() {
    return analysis.expansion();
  }

  public Workspace workspace() {
    return analysis.workspace();
  }

  public Environment sharingIn(Stores other, boolean recursive) {
    return new Environment(analysis, text, withQueries, outer, other, recursive, false);
  }

  public Environment with(WithQuery query) {
    List<WithQuery> all = Stream.concat(Stream.of(query), withQueries.stream()).toList();
    return new Environment(analysis, text, all, outer, stores, inRecursion, inGroupingSets);
  }

  public Environment grouping(boolean sets) {
    return new Environment(analysis, text, withQueries, outer, stores, inRecursion, sets);
  }

  public Environment inside(OuterRow row) {
    return new Environment(analysis, text, withQueries, row, stores, inRecursion, inGroupingSets);
  }

  public IsinglassException invalid(Syntax at, String detail) {
    return text.error(ErrorCode.VALIDATION, at.at(), detail);
  }

  /// The refusal of a form that the dialect lacks.
  ///
  /// @param what the subject of "is not supported"
  public IsinglassException unsupported(Syntax at, String what) {
    return text.error(ErrorCode.UNSUPPORTED, at.at(), what + " is not supported");
  }

  /// Runs a step, and places at `node` any failure of it that has no position yet.
  public <T> T at(Syntax node, Supplier<T> step) {
    try {
      return step.get();
    } catch (IsinglassException failure) {
      throw failure.position().isPresent()
          ? failure
          : new IsinglassException(
              failure.code(), failure.detail(), text.position(node.at()), failure.getCause());
    }
  }
}
