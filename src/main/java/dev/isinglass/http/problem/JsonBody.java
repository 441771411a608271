package dev.isinglass.http.problem;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// A JSON object from a request, read strictly: each mistake is a `BAD_REQUEST` that names it.
public record JsonBody(JsonNode node) {
  private static final ObjectMapper STRICT =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /// Keeps every digit of a fraction. Only a double can hold -0.0, or an exponent of any size.
  private static final class ExactFractions extends JsonParserDelegate {
    ExactFractions(JsonParser parser) {
      super(parser);
    }

    @Override
    public NumberTypeFP getNumberTypeFP() throws IOException {
      double nearest = Double.parseDouble(getText());
      return nearest == 0 || Double.isInfinite(nearest)
          ? NumberTypeFP.DOUBLE64
          : NumberTypeFP.BIG_DECIMAL;
    }
  }

  /// Reads a whole body.
  ///
  /// @param members the only ones that the object may have
  public static JsonBody parse(byte[] body, List<String> members) {
    try (JsonParser parser = new ExactFractions(STRICT.createParser(body))) {
      JsonNode tree = STRICT.readTree(parser);
      return of(Objects.requireNonNullElse(tree, MissingNode.getInstance()), "The body", members);
    } catch (IOException e) {
      JsonLocation at = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
      String where =
          at != null ? " at line " + at.getLineNr() + ", column " + at.getColumnNr() : "";
      // What follows the first clause is advice for Jackson's programmers.
      String why = String.valueOf(e.getMessage()).split(" \\(|\n|: enable ", 2)[0];
      throw bad("The body is not JSON" + where + ": " + why);
    }
  }

  public static JsonBody of(JsonNode node, String what, List<String> members) {
    if (!node.isObject()) {
      throw bad(what + " must be a JSON object with the members " + members);
    }
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      if (!members.contains(member.getKey())) {
        throw bad("%s has no member \"%s\"; it takes %s".formatted(what, member.getKey(), members));
      }
    }
    return new JsonBody(node);
  }

  public String text(String member) {
    if (!node.path(member).isTextual()) {
      throw bad("\"" + member + "\" must be a string");
    }
    return node.path(member).textValue();
  }

  public String text(String member, String otherwise) {
    return node.hasNonNull(member) ? text(member) : otherwise;
  }

  /// Empty if the member is absent or null.
  public List<JsonNode> array(String member) {
    if (node.hasNonNull(member) && !node.path(member).isArray()) {
      throw bad("\"" + member + "\" must be an array");
    }
    return node.path(member).valueStream().toList();
  }

  public static IsinglassException bad(String detail) {
    return new IsinglassException(ErrorCode.BAD_REQUEST, detail);
  }
}
