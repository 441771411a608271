package dev.isinglass.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/// A file of the `bench` resources: statements that each follow a comment line with their name.
final class Script {
  private Script() {}

  static Map<String, String> read(String name) throws IOException {
    Map<String, String> statements = new LinkedHashMap<>();
    for (String part : text(name + ".sql").split("(?m)^-- ", -1)) {
      if (!part.isEmpty()) {
        String[] lines = part.split("\n", 2);
        statements.put(lines[0], lines[1].strip().replaceFirst(";$", ""));
      }
    }
    return statements;
  }

  static String text(String file) throws IOException {
    try (InputStream bytes = Script.class.getResourceAsStream("/bench/" + file)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
