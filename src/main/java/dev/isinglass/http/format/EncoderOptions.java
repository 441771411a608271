package dev.isinglass.http.format;

/// What a client may choose about the encoding of its result.
///
/// @param dictionary whether an Arrow result's text columns are dictionary-encoded
/// @param formulaGuard whether CSV text that a spreadsheet would run gets a leading apostrophe
public record EncoderOptions(Compression compression, boolean dictionary, boolean formulaGuard) {
  public static final EncoderOptions DEFAULT = new EncoderOptions(Compression.NONE, false, true);
}
