package dev.isinglass.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import io.restassured.response.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// openapi/openapi.yaml, as a judge of responses.
final class Specification {
  static final JsonNode ROOT = read();

  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

  private Specification() {}

  /// Fails unless the status, type and body are as documented. Undocumented routes must refuse.
  static void check(String method, String path, Response response) {
    int status = response.statusCode();
    JsonNode operation = operation(method, path);
    JsonNode answer = ROOT.at("/components/responses/Problem");
    if (!operation.isMissingNode()) {
      JsonNode answers = operation.path("responses");
      answer = answers.path(answers.has("" + status) ? "" + status : status / 100 + "XX");
    }
    assertThat(answer.isMissingNode())
        .as("%s %s gave %d: %s", method, path, status, status < 400 ? "" : response.asString())
        .isFalse();
    JsonNode content = resolve(answer).path("content");
    if (status == 204 || content.has("*/*")) {
      return;
    }
    String type = response.contentType().split(";", -1)[0];
    assertThat(content.fieldNames()).toIterable().as("types of %s %s", method, path).contains(type);
    if (content.path(type).has("schema")) {
      assertThat(violations(content.path(type).path("schema"), json(response))).isEmpty();
    }
  }

  static Set<ValidationMessage> violations(JsonNode schema, JsonNode value) {
    ObjectNode whole = schema.deepCopy();
    whole.set("components", ROOT.path("components"));
    return SCHEMAS.getSchema(whole).validate(value);
  }

  static JsonNode json(Response response) {
    try {
      return new ObjectMapper().readTree(response.asByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode operation(String method, String path) {
    String template =
        ROOT.path("paths").properties().stream()
            .map(Map.Entry::getKey)
            .filter(candidate -> path.matches(candidate.replaceAll("\\{\\w+}", ".+")))
            .findFirst()
            .orElse("");
    return ROOT.path("paths").path(template).path(method.toLowerCase(Locale.ROOT));
  }

  private static JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? ROOT.at(node.path("$ref").asText().substring(1)) : node;
  }

  private static JsonNode read() {
    try {
      return new YAMLMapper().readTree(Path.of("openapi/openapi.yaml").toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
