package dev.isinglass.report;

/// Something of a table that was not read: a damaged file, by the query's leave; one of no known
/// format; or lines of a CSV file that are not data, as in `a.csv:2`.
public record SkippedFile(String path, String reason) {}
