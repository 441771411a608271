package dev.isinglass.expr.text;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARBINARY;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.boxed;
import static dev.isinglass.expr.function.Implementation.inPlace;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.RowKernel;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/// Character codes, hashes and encodings.
public final class EncodingFunctions {
  public static final List<BuiltinFunction> ALL =
      List.of(
          function("chr(code)", "The character of a code point.", fixed(VARCHAR, BIGINT))
              .byRow(args -> TextEdits.character(args.integer(0))),
          function("ascii(text)", "The first code point, or 0.", fixed(INTEGER, VARCHAR))
              .neverFails()
              .byRow(args -> args.text(0).isEmpty() ? 0L : (long) args.text(0).codePointAt(0)),
          function(
                  "to_hex(n)",
                  "An integer in hexadecimal.",
                  fixed(VARCHAR, INTEGER).or(fixed(VARCHAR, BIGINT)))
              .neverFails()
              .runs(
                  call -> {
                    long mask =
                        call.args().getFirst().type().kind() == Kind.BIGINT ? -1 : 0xFFFF_FFFFL;
                    return boxed(args -> Long.toHexString(args.integer(0) & mask));
                  }),
          function(
                  "md5(text)",
                  "The MD5 hash in hexadecimal.",
                  fixed(VARCHAR, VARCHAR).or(fixed(VARCHAR, VARBINARY)))
              .neverFails()
              .runs(_ -> inPlace(inHexadecimal(DigestUtils.getMd5Digest()))),
          function(
                  "sha256(text)",
                  "The SHA-256 hash as a binary string.",
                  fixed(VARBINARY, VARCHAR).or(fixed(VARBINARY, VARBINARY)))
              .neverFails()
              .byRow(args -> DigestUtils.sha256(args.bytes(0))),
          function(
                  "encode(binary, format)",
                  "As 'hex' or 'base64' text.",
                  fixed(VARCHAR, VARBINARY, VARCHAR))
              .byRow(
                  args ->
                      isHex(args.text(1))
                          ? HexFormat.of().formatHex(args.bytes(0))
                          : Base64.getEncoder().encodeToString(args.bytes(0))),
          function(
                  "decode(text, format)",
                  "From 'hex' or 'base64' text.",
                  fixed(VARBINARY, VARCHAR, VARCHAR))
              .byRow(args -> decode(args.text(0), args.text(1))));

  private EncodingFunctions() {}

  private static RowKernel inHexadecimal(MessageDigest digest) {
    return (args, out) -> out.begin().hexadecimal(digest.digest(args.copy(0))).end();
  }

  private static boolean isHex(String format) {
    if (!format.equalsIgnoreCase("hex") && !format.equalsIgnoreCase("base64")) {
      throw Errors.badValue(
          "The format must be 'hex' or 'base64', not " + ValueText.quoteBriefly(format));
    }
    return format.equalsIgnoreCase("hex");
  }

  private static byte[] decode(String text, String format) {
    String compact = text.replaceAll("\\s", "");
    try {
      return isHex(format) ? HexFormat.of().parseHex(compact) : Base64.getDecoder().decode(compact);
    } catch (IllegalArgumentException malformed) {
      throw Errors.badValue(ValueText.quoteBriefly(text) + " is not valid " + format);
    }
  }
}
