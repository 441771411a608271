package dev.isinglass.sql;

import dev.isinglass.sql.algebra.LogicalNode;
import java.util.List;

/// A query whose names are resolved and whose types are checked.
///
/// @param plan each sub-query in it is a join, whose right side may still read the left
/// @param columnNames for the plan's outputs; they may repeat
/// @param explain whether its plan is asked for, and not its rows
/// @param analyze whether to run it all the same, and report what it did
public record Statement(
    LogicalNode plan, List<String> columnNames, boolean explain, boolean analyze) {}
