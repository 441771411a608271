package dev.isinglass.storage;

/// What is known about a run of rows without reading it.
public interface Statistics {
  long rows();
}
