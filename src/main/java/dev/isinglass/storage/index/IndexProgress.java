package dev.isinglass.storage.index;

/// How far an update of a table's index has come.
///
/// @param filesListed so far
/// @param filesToRead the new and changed ones among them; 0 until the listing ends
public record IndexProgress(long filesListed, long filesToRead, long filesRead, long millis) {}
