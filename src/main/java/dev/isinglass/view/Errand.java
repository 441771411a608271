package dev.isinglass.view;

import dev.isinglass.exec.QueryContext;
import dev.isinglass.storage.Waiting;

/// What a statement that changes views runs with.
///
/// @param id that of its query
/// @param planner gives no operator to a device
/// @param hooks whether scans may ask plugins' hooks
public record Errand(
    String id, QueryContext context, ViewPlanner planner, Waiting waiting, boolean hooks) {}
