package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlNode;

/// The way back to the top of SQL's grammar, in which expressions and queries hold one another.
public record Binder(
    BiFunction<Block, SqlNode, Expr> expression,
    BiFunction<Environment, SqlNode, BoundQuery> query) {}
