package dev.isinglass.storage;

import java.util.Map;

/// One version of a file, and how to read it. Any engine over the same data can open it.
///
/// @param path within the data folder
/// @param folder whether it is a folder that its format claims
/// @param format the name of a registered format
/// @param options the named arguments of `read_…`
public record FileReference(
    String path,
    long size,
    String version,
    boolean folder,
    String format,
    Map<String, String> options) {
  public FileReference {
    options = Map.copyOf(options);
  }
}
