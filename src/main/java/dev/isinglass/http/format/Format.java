package dev.isinglass.http.format;

import dev.isinglass.column.Memory;

/// The formats of a result, in the order that the server prefers them.
public enum Format {
  ARROW("application/vnd.apache.arrow.stream"),
  JSON("application/json"),
  MULTIPART("multipart/mixed"),
  CSV("text/csv"),
  PARQUET("application/vnd.apache.parquet");

  private final String mediaType;

  Format(String mediaType) {
    this.mediaType = mediaType;
  }

  public String mediaType() {
    return mediaType;
  }

  /// An encoder for one result.
  ///
  /// @param memory holds the encoder's scratch space, and must outlive it
  public Encoder encoder(Outlet outlet, EncoderOptions options, Memory memory) {
    return switch (this) {
      case ARROW -> new ArrowEncoder(outlet, options, memory);
      case JSON -> new JsonEncoder(outlet);
      case MULTIPART -> new MultipartEncoder(outlet, new ArrowEncoder(outlet, options, memory));
      case CSV -> new CsvEncoder(outlet, options.formulaGuard());
      case PARQUET -> new ParquetEncoder(outlet, options.compression());
    };
  }
}
