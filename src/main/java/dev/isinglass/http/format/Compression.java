package dev.isinglass.http.format;

/// How the buffers of an Arrow result are compressed.
public enum Compression {
  NONE,
  ZSTD,
  LZ4
}
