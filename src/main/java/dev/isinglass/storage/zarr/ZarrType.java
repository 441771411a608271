package dev.isinglass.storage.zarr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The type of an array's values, and how metadata writes one of them.
///
/// @param units those of a NumPy time, which is a count since 1970
record ZarrType(Element element, @Nullable String units) {
  private static final Pattern NUMPY =
      Pattern.compile("([<>|=])([biufSUMm])(\\d{1,8})(?:\\[(\\w+)])?");
  private static final Pattern NUMBER = Pattern.compile("(int|uint|float)(8|16|32|64)");
  private static final Map<String, String> TIME_UNITS =
      Map.of(
          "W",
          "weeks",
          "D",
          "days",
          "h",
          "hours",
          "m",
          "minutes",
          "s",
          "seconds",
          "ms",
          "milliseconds",
          "us",
          "microseconds",
          "ns",
          "nanoseconds");

  /// Version 2 has NumPy's codes, such as `<f4`.
  static ZarrType ofNumPy(String code) {
    if (code.equals("|O")) {
      return new ZarrType(Element.STRING, null);
    }
    Matcher parts = NUMPY.matcher(code);
    if (!parts.matches()) {
      throw unknown(code);
    }
    char letter = parts.group(2).charAt(0);
    int size = Integer.parseInt(parts.group(3));
    Element.Family family =
        switch (letter) {
          case 'b' -> Element.Family.BOOLEAN;
          case 'u' -> Element.Family.UNSIGNED;
          case 'f' -> Element.Family.FLOAT;
          case 'S' -> size == 1 ? Element.Family.CHAR : Element.Family.TEXT;
          case 'U' -> Element.Family.UTF32;
          default -> Element.Family.SIGNED;
        };
    boolean text = letter == 'S' || letter == 'U';
    String unit = parts.group(4) == null ? null : TIME_UNITS.get(parts.group(4));
    if (size == 0
        || (!text && (size > 8 || Integer.bitCount(size) != 1 || (letter == 'f' && size == 1)))
        || (unit == null && Character.toLowerCase(letter) == 'm')) {
      throw unknown(code);
    }
    boolean bigEndian = parts.group(1).equals(">") && letter != 'S';
    return new ZarrType(
        new Element(family, letter == 'U' ? 4 * size : size, bigEndian),
        letter == 'M' ? unit + " since 1970-01-01" : unit);
  }

  /// Version 3 has names, and leaves the byte order to a codec.
  static ZarrType ofName(JsonNode type, boolean bigEndian) {
    String name = type.isTextual() ? type.asText() : type.path("name").asText();
    JsonNode settings = type.path("configuration");
    int length = settings.path("length_bytes").asInt();
    String unit =
        "8[%s%s]"
            .formatted(
                settings.path("scale_factor").asInt(1) == 1 ? "" : "?",
                settings.path("unit").asText());
    Matcher number = NUMBER.matcher(name);
    String code =
        number.matches()
            ? name.substring(0, 1) + Integer.parseInt(number.group(2)) / 8
            : switch (name) {
              case "bool" -> "b1";
              case "string" -> "O";
              case "fixed_length_utf32" -> "U" + length / 4;
              case "null_terminated_bytes" -> "S" + length;
              case "numpy.datetime64" -> "M" + unit;
              case "numpy.timedelta64" -> "m" + unit;
              default -> throw unknown(name);
            };
    return ofNumPy((code.equals("O") ? "|" : bigEndian ? ">" : "<") + code);
  }

  private static UnsupportedFeature unknown(String type) {
    return new UnsupportedFeature("has the type " + type);
  }

  /// The stored bytes of a `fill_value`; zeros if it is null.
  byte[] fill(JsonNode value) {
    String text = value.isTextual() ? value.textValue() : "";
    return switch (element.family()) {
      case STRING -> text.getBytes(StandardCharsets.UTF_8);
      case CHAR, TEXT -> Arrays.copyOf(Base64.getDecoder().decode(text), element.size());
      case UTF32 -> Arrays.copyOf(text.getBytes(charset()), element.size());
      default -> {
        if (text.startsWith("0x")) {
          yield new Element(Element.Family.UNSIGNED, element.size(), element.bigEndian())
              .bytes(new BigInteger(text.substring(2), 16));
        }
        Number number =
            value.isNumber()
                ? value.numberValue()
                : switch (text) {
                  case "" -> Long.valueOf(value.asLong());
                  case "NaT" -> Long.valueOf(Long.MIN_VALUE);
                  default -> Double.valueOf(text);
                };
        yield element.bytes(number);
      }
    };
  }

  /// Stored bytes as an attribute holds them.
  Attribute attribute(byte[] value) {
    return Attribute.of(
        element.isNumber()
            ? element.number(ByteBuffer.wrap(value))
            : new String(value, charset()).replace("\0", ""));
  }

  private Charset charset() {
    if (element.family() != Element.Family.UTF32) {
      return StandardCharsets.UTF_8;
    }
    return element.bigEndian() ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_32LE;
  }
}
