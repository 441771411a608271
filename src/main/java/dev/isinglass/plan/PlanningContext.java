package dev.isinglass.plan;

import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.plugin.Functions;
import dev.isinglass.report.Decisions;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.storage.Tables;

/// What the planner needs for one query.
///
/// @param hooks whether plugins' hooks may add predicates
/// @param pruning whether scans may skip anything, by statistics or by dynamic filters
/// @param checkpoint throws if the query was cancelled or has been planned for too long; it is
///     called between phases and often inside the long ones
public record PlanningContext(
    Tables tables,
    Functions functions,
    ConstantFolder folder,
    SqlLimits limits,
    boolean hooks,
    boolean pruning,
    OffloadRule offloadRule,
    Decisions decisions,
    Runnable checkpoint) {}
