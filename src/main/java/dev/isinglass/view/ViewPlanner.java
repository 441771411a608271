package dev.isinglass.view;

import dev.isinglass.plan.Plan;
import dev.isinglass.plugin.Functions;
import dev.isinglass.storage.Tables;

/// The engine's planner, for queries without parameters.
@FunctionalInterface
public interface ViewPlanner {
  Plan plan(String sql, Tables tables, Functions functions);
}
