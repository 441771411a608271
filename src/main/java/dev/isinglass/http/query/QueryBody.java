package dev.isinglass.http.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.isinglass.http.problem.JsonBody;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/// The body of `/query` and `/explain`: JSON if it says so, and otherwise the SQL itself.
record QueryBody(String sql, List<@Nullable Object> params, JsonNode options) {
  private static final int DOUBLE_DIGITS = 17;

  static QueryBody parse(@Nullable String contentType, byte[] bytes) {
    MediaType type =
        contentType == null || contentType.isBlank()
            ? MediaType.TEXT_PLAIN_TYPE
            : MediaType.valueOf(contentType.strip());
    if (!"application/json".equalsIgnoreCase(type.getType() + "/" + type.getSubtype().strip())) {
      return new QueryBody(decode(type, bytes), List.of(), MissingNode.getInstance());
    }
    JsonBody body = JsonBody.parse(bytes, List.of("sql", "params", "options"));
    List<@Nullable Object> params = new ArrayList<>();
    for (JsonNode param : body.array("params")) {
      params.add(param(param, params.size() + 1));
    }
    return new QueryBody(body.text("sql"), params, body.node().path("options"));
  }

  private static @Nullable Object param(JsonNode value, int position) {
    return switch (value.getNodeType()) {
      case NULL -> null;
      case BOOLEAN -> value.booleanValue();
      case STRING -> value.textValue();
      case NUMBER -> number(value, position);
      case ARRAY -> value.valueStream().map(item -> param(item, position)).toList();
      default ->
          throw JsonBody.bad(
              "Parameter " + position + " must be a number, string, boolean, null or array");
    };
  }

  /// A fraction is a DOUBLE, unless it has more digits than one holds.
  private static Object number(JsonNode value, int position) {
    if (Double.isInfinite(value.doubleValue())) {
      throw JsonBody.bad("Parameter " + position + " is beyond the range of DOUBLE");
    }
    if (value.isFloatingPointNumber() && value.decimalValue().precision() <= DOUBLE_DIGITS) {
      return value.doubleValue();
    }
    return value.numberValue();
  }

  /// Strictly, since a replaced character would silently change a string literal.
  private static String decode(MediaType type, byte[] bytes) {
    String name = type.getParameters().getOrDefault(MediaType.CHARSET_PARAMETER, "UTF-8").strip();
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(bytes)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get()) {
      name = Objects.requireNonNullElse(in.getBOMCharsetName(), name);
      return new InputStreamReader(in, Charset.forName(name).newDecoder()).readAllAsString();
    } catch (IOException _) {
      throw JsonBody.bad("The SQL is not " + name + " text; name its charset in Content-Type");
    } catch (IllegalArgumentException _) {
      throw JsonBody.bad("There is no charset " + name);
    }
  }
}
