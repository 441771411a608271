package dev.isinglass.storage;

/// The kinds of file that can be read as tables.
public enum FileFormat {
  PARQUET,
  CSV,
  ARROW
}
