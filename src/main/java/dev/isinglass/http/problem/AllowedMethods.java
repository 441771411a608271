package dev.isinglass.http.problem;

import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/// The methods of each resource, for the `Allow` header that Quarkus leaves out of a 405.
@Singleton
class AllowedMethods {
  private final List<Route> routes = new ArrayList<>();

  private record Route(Pattern path, String method) {}

  AllowedMethods(BeanManager beans) {
    for (Bean<?> bean : beans.getBeans(Object.class, Any.Literal.INSTANCE)) {
      Path root = bean.getBeanClass().getAnnotation(Path.class);
      if (root != null) {
        for (Method method : bean.getBeanClass().getDeclaredMethods()) {
          add(root.value(), method);
        }
      }
    }
  }

  String of(String path) {
    Set<String> methods = new TreeSet<>();
    routes.stream()
        .filter(route -> route.path.matcher(path).matches())
        .forEach(route -> methods.add(route.method));
    if (methods.contains(HttpMethod.GET)) {
      methods.add(HttpMethod.HEAD);
    }
    methods.add(HttpMethod.OPTIONS);
    return String.join(", ", methods);
  }

  private void add(String root, Method method) {
    Path own = method.getAnnotation(Path.class);
    String template = (root + "/" + (own == null ? "" : own.value()) + "/").replaceAll("/+", "/");
    Pattern path =
        Pattern.compile(
            template.replaceAll("\\{\\w+}", "[^/]+").replaceAll("\\{\\w+:(.*?)}", "$1") + "?");
    for (Annotation annotation : method.getAnnotations()) {
      HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
      if (verb != null) {
        routes.add(new Route(path, verb.value()));
      }
    }
  }
}
