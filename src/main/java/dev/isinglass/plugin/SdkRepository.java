package dev.isinglass.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.isinglass.sdk.Plugin;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/// This server's SDK, as a jar and as a Maven repository with one artifact.
public final class SdkRepository {
  /// The version of `dev.isinglass:isinglass-sdk`.
  public static final String VERSION = Plugin.SDK_VERSION + ".0";

  private static final String ARTIFACT = "dev/isinglass/isinglass-sdk/";
  private static final String STEM = ARTIFACT + VERSION + "/isinglass-sdk-" + VERSION;
  private static final Map<String, String> CHECKSUMS =
      Map.of(".md5", "MD5", ".sha1", "SHA-1", ".sha256", "SHA-256", ".sha512", "SHA-512");

  private static final String POM =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <modelVersion>4.0.0</modelVersion>
        <groupId>dev.isinglass</groupId>
        <artifactId>isinglass-sdk</artifactId>
        <version>${version}</version>
        <name>Isinglass SDK</name>
        <description>Functions and planner hooks for Isinglass. Needs Java 17.</description>
      </project>
      """;

  private static final String METADATA =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <metadata>
        <groupId>dev.isinglass</groupId>
        <artifactId>isinglass-sdk</artifactId>
        <versioning>
          <latest>${version}</latest>
          <release>${version}</release>
          <versions><version>${version}</version></versions>
        </versioning>
      </metadata>
      """;

  private SdkRepository() {}

  /// What `/sdk.jar` serves.
  public static byte[] jar() {
    return Bundled.read("sdk.jar");
  }

  /// The file at a path below the repository's root, such as
  /// `dev/isinglass/isinglass-sdk/1.0/isinglass-sdk-1.0.pom.sha1`; empty for any other path.
  public static Optional<byte[]> file(String path) {
    for (Map.Entry<String, String> checksum : CHECKSUMS.entrySet()) {
      if (path.endsWith(checksum.getKey())) {
        return artifact(path.substring(0, path.length() - checksum.getKey().length()))
            .map(bytes -> new DigestUtils(checksum.getValue()).digestAsHex(bytes).getBytes(UTF_8));
      }
    }
    return artifact(path);
  }

  /// The media type of the file at a path.
  public static String contentType(String path) {
    if (path.endsWith(".jar")) {
      return "application/java-archive";
    }
    return path.endsWith(".pom") || path.endsWith(".xml") ? "application/xml" : "text/plain";
  }

  private static Optional<byte[]> artifact(String path) {
    return switch (path) {
      case STEM + ".jar" -> Optional.of(jar());
      case STEM + "-sources.jar" -> Optional.of(Bundled.read("sdk-sources.jar"));
      case STEM + "-javadoc.jar" -> Optional.of(Bundled.read("sdk-javadoc.jar"));
      case STEM + ".pom" -> versioned(POM);
      case ARTIFACT + "maven-metadata.xml" -> versioned(METADATA);
      default -> Optional.empty();
    };
  }

  private static Optional<byte[]> versioned(String template) {
    return Optional.of(template.replace("${version}", VERSION).getBytes(UTF_8));
  }
}
