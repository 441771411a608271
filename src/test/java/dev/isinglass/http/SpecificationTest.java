package dev.isinglass.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.format.Compression;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.query.QueryRoutes;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.report.ClusterReport;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.Warning;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/// Holds the specification to the code. [Client] holds it to every real response.
class SpecificationTest {
  private static final JsonNode SCHEMAS = Specification.ROOT.at("/components/schemas");

  @Test
  void itHasExactlyTheRoutesOfTheCodeAndKnowsWhichAreForTheAdmin() {
    Set<String> routes =
        new TreeSet<>(
            Set.of(
                "POST " + QueryRoutes.QUERY,
                "POST " + QueryRoutes.EXPLAIN,
                "GET /metrics",
                "GET /q/health/ready",
                "GET /q/health/live"));
    for (JavaClass type : new ClassFileImporter().importPackages("dev.isinglass.http")) {
      if (type.isAnnotatedWith(Path.class)) {
        Arrays.stream(type.reflect().getMethods()).forEach(method -> addRoute(method, routes));
      }
    }
    Set<String> documented = new TreeSet<>();
    for (var path : Specification.ROOT.path("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        if (!operation.getKey().equals("parameters")) {
          boolean admin = operation.getValue().at("/security/0").has("admin");
          documented.add(route(operation.getKey(), path.getKey(), admin));
        }
      }
    }
    assertThat(documented).isEqualTo(routes);
  }

  @Test
  void itsEnumerationsAndOptionsAreThoseOfTheCode() {
    Map.of(
            "/ErrorCode",
            ErrorCode.class,
            "/Report/properties/state",
            QueryReport.State.class,
            "/Warning/properties/code",
            Warning.Code.class,
            "/HookDecision/properties/outcome",
            HookDecision.Outcome.class,
            "/OffloadDecision/properties/operator",
            OffloadDecision.Operator.class,
            "/OffloadDecision/properties/outcome",
            OffloadDecision.Outcome.class,
            "/Options/properties/format",
            Format.class,
            "/Options/properties/offload",
            OffloadMode.class,
            "/Cluster/properties/outcome",
            ClusterReport.Outcome.class,
            "/Options/properties/compression",
            Compression.class)
        .forEach(
            (schema, type) ->
                assertThat(
                        SCHEMAS
                            .at(schema)
                            .path("enum")
                            .valueStream()
                            .map(value -> value.asText().toUpperCase(Locale.ROOT)))
                    .containsExactlyElementsOf(
                        Arrays.stream(type.getEnumConstants()).map(Object::toString).toList()));
    assertThat(SCHEMAS.at("/Options/properties").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(QueryRoutes.OPTIONS);
    assertThat(Specification.ROOT.at("/paths/~1query/post/parameters").findValuesAsText("name"))
        .isEqualTo(QueryRoutes.OPTIONS);
  }

  @Test
  void itsExamplesFitTheirSchemas() {
    List<JsonNode> illustrated = SCHEMAS.findParents("examples");
    assertThat(illustrated).hasSizeGreaterThan(5);
    for (JsonNode schema : illustrated) {
      assertThat(Specification.violations(schema, schema.at("/examples/0"))).isEmpty();
      assertThat(Specification.violations(schema, SCHEMAS.at("/Count"))).isNotEmpty();
    }
  }

  private static void addRoute(Method method, Set<String> routes) {
    for (Annotation annotation : method.getAnnotations()) {
      HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
      if (verb != null) {
        String path =
            (path(method.getDeclaringClass()) + path(method)).replace("//", "/").replace(":.+", "");
        routes.add(route(verb.value(), path, method.isAnnotationPresent(RolesAllowed.class)));
      }
    }
  }

  private static String path(AnnotatedElement element) {
    return element.isAnnotationPresent(Path.class) ? element.getAnnotation(Path.class).value() : "";
  }

  private static String route(String verb, String path, boolean admin) {
    return verb.toUpperCase(Locale.ROOT) + " " + path + (admin ? " (admin)" : "");
  }
}
