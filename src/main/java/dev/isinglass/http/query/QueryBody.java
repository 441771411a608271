package dev.isinglass.http.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.isinglass.http.problem.JsonBody;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The body of `/query` and `/explain`: JSON if it says so, and otherwise the SQL itself.
record QueryBody(String sql, List<@Nullable Object> params, JsonNode options) {
  private static final Pattern JSON =
      Pattern.compile("\\s*application/json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset=\"?([\\w.:-]+)", Pattern.CASE_INSENSITIVE);
  private static final int DOUBLE_DIGITS = 17;
  private static final String BYTE_ORDER_MARK = "\ufeff";

  static QueryBody parse(@Nullable String contentType, byte[] bytes) {
    String type = Objects.requireNonNullElse(contentType, "");
    if (!JSON.matcher(type).matches()) {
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
  private static String decode(String contentType, byte[] bytes) {
    Matcher named = CHARSET.matcher(contentType);
    String name = named.find() ? named.group(1) : "UTF-8";
    try {
      String text = Charset.forName(name).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException _) {
      throw JsonBody.bad("The SQL is not " + name + " text; name its charset in Content-Type");
    } catch (IllegalArgumentException _) {
      throw JsonBody.bad("There is no charset " + name);
    }
  }
}
