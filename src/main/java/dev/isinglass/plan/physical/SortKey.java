package dev.isinglass.plan.physical;

/// A column to order by. All NaNs are one value above infinity, and the two zeros tie.
public record SortKey(int column, boolean descending, boolean nullsFirst) {}
