package dev.isinglass.sql.algebra;

/// Names rows that are computed once and may be read many times.
///
/// @param number unique in the query
/// @param perRound whether these are a recursion's latest rows, which each round replaces
/// @param canFail whether computing them could raise an error
public record LogicalStore(int number, boolean perRound, boolean canFail) {}
