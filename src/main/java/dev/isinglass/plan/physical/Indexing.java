package dev.isinglass.plan.physical;

import dev.isinglass.expr.Expr;
import org.jspecify.annotations.Nullable;

/// Lets a [Join] leave pairs untested. Its expressions read the same columns as the condition.
///
/// @param by true wherever the join's condition is, and never evaluated for a pair
/// @param filter where the join tells the scans below its left side what its right rows can match
public record Indexing(
    Expr by, @Nullable Nearest nearest, DynamicFilter.@Nullable JoinBounds filter) {}
