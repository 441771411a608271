package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.catalog.Clocks;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.storage.Tables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// What all the parts of one statement share.
///
/// @param tables null where only functions' bodies are bound
/// @param stores what is shared here is computed once for the whole statement
/// @param now the one time that every `now()` of the statement gives
public record Analysis(
    @Nullable Tables tables,
    Functions functions,
    SqlLimits limits,
    List<? extends @Nullable Object> parameters,
    Workspace workspace,
    Binder binder,
    Stores stores,
    Instant now,
    CompiledBodies bodies,
    Expansion expansion,
    Supplement supplement) {
  /// The way back to the top of SQL's grammar, in which expressions and queries hold one another.
  public record Binder(
      BiFunction<Block, Syntax, Expr> expression,
      BiFunction<Environment, QuerySyntax, BoundQuery> query) {}

  public Analysis(
      @Nullable Tables tables,
      Functions functions,
      SqlLimits limits,
      List<? extends @Nullable Object> parameters,
      Workspace workspace,
      Binder binder) {
    this(
        tables,
        functions,
        limits,
        parameters,
        workspace,
        binder,
        new Stores(),
        Instant.now().truncatedTo(ChronoUnit.MICROS),
        new CompiledBodies(),
        new Expansion(limits.joins()),
        tables != null && Supplement.SOURCE.isBound()
            ? Supplement.SOURCE.get().apply(tables)
            : Supplement.NONE);
  }

  /// One of the [Clocks].
  public Expr clock(String name) {
    functions.noteClock();
    return Clocks.read(now, name);
  }
}
