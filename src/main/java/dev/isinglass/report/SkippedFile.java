package dev.isinglass.report;

/// A damaged file that a query was allowed to leave out.
public record SkippedFile(String path, String reason) {}
