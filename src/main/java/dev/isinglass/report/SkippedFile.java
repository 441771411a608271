package dev.isinglass.report;

/// A file of a table that was not read: a damaged one, by the query's leave, or one of no known
/// format.
public record SkippedFile(String path, String reason) {}
