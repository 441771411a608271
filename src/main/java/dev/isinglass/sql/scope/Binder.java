package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import java.util.function.BiFunction;

/// The way back to the top of SQL's grammar, in which expressions and queries hold one another.
public record Binder(
    BiFunction<Block, Syntax, Expr> expression,
    BiFunction<Environment, QuerySyntax, BoundQuery> query) {}
