package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Plugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.BOMInputStream;

/// Checks a jar as an archive, before any of its code runs.
final class PluginJar {
  static final String SERVICE_FILE = "META-INF/services/" + Plugin.class.getName();
  private static final int LONGEST_SERVICE_FILE = 1 << 16;

  private PluginJar() {}

  /// The name of the jar's plugin class.
  static String inspect(Path jar, long maxUnpackedBytes) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      checkEntries(zip, maxUnpackedBytes);
      return pluginClass(zip);
    } catch (IOException | IllegalArgumentException damaged) {
      throw Failures.badPlugin("This is not a readable jar: " + damaged.getMessage());
    }
  }

  /// Unpacks everything, because the sizes that an archive declares may be false.
  private static void checkEntries(ZipFile zip, long maxUnpackedBytes) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long unpacked = 0;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      CRC32 checksum = new CRC32();
      try (InputStream in =
          BOMInputStream.builder().setInputStream(zip.getInputStream(entry)).get()) {
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          checksum.update(buffer, 0, count);
          unpacked += count;
          if (unpacked > maxUnpackedBytes) {
            throw new IsinglassException(
                ErrorCode.LIMIT,
                "The jar unpacks to more than "
                    + maxUnpackedBytes
                    + " bytes (isinglass.limits.unpacked-jar)");
          }
        }
      }
      if (checksum.getValue() != entry.getCrc()) {
        throw new IOException(entry.getName() + " is damaged");
      }
    }
  }

  private static String pluginClass(ZipFile zip) throws IOException {
    ZipEntry entry = zip.getEntry(SERVICE_FILE);
    if (entry == null) {
      throw Failures.badPlugin("The jar has no " + SERVICE_FILE + " to name its plugin class");
    }
    try (InputStream in = zip.getInputStream(entry)) {
      List<String> names =
          new String(in.readNBytes(LONGEST_SERVICE_FILE), StandardCharsets.UTF_8)
              .lines()
              .map(line -> line.replaceFirst("#.*", "").strip())
              .filter(line -> !line.isEmpty())
              .distinct()
              .toList();
      if (names.size() != 1) {
        throw Failures.badPlugin(SERVICE_FILE + " must name one class, not " + names.size());
      }
      return names.getFirst();
    }
  }
}
