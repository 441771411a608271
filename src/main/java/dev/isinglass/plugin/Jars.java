package dev.isinglass.plugin;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/// Compiles and packs jars at build time. The same entries always give the same bytes.
final class Jars {
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);

  private Jars() {}

  /// The class files, for Java 17, of the sources under a folder.
  static SortedMap<String, byte[]> compile(Path sources, List<Path> classPath) throws IOException {
    return runTool("javac", List.of("-g", "-proc:none"), sources, classPath);
  }

  static SortedMap<String, byte[]> document(Path sources, List<Path> classPath) throws IOException {
    List<String> options = List.of("-notimestamp", "--no-fonts", "-Xdoclint:all,-missing");
    return runTool("javadoc", options, sources, classPath);
  }

  /// The files under a folder, by their relative paths.
  static SortedMap<String, byte[]> entriesUnder(Path folder) throws IOException {
    SortedMap<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        entries.put(name, Files.readAllBytes(file));
      }
    }
    return entries;
  }

  /// What a library adds to a jar that bundles it.
  static SortedMap<String, byte[]> entriesOfLibrary(Path jar) throws IOException {
    SortedMap<String, byte[]> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory() && !entry.getName().equals("META-INF/MANIFEST.MF")) {
          try (InputStream in = zip.getInputStream(entry)) {
            entries.put(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
    return entries;
  }

  static byte[] pack(SortedMap<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : entries.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(ENTRY_TIME);
        zip.putNextEntry(entry);
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  static void deleteTree(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private static SortedMap<String, byte[]> runTool(
      String tool, List<String> options, Path sources, List<Path> classPath) throws IOException {
    Path output = Files.createTempDirectory("isinglass-" + tool);
    try {
      List<String> arguments = new ArrayList<>(options);
      arguments.addAll(List.of("--release", "17", "-encoding", "UTF-8", "-d", output.toString()));
      arguments.add("-classpath");
      arguments.add(
          classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
      entriesUnder(sources).keySet().stream()
          .filter(name -> name.endsWith(".java"))
          .forEach(name -> arguments.add(sources.resolve(name).toString()));
      StringWriter log = new StringWriter();
      PrintWriter writer = new PrintWriter(log);
      ToolProvider provider =
          ToolProvider.findFirst(tool).orElseThrow(() -> new IOException("No " + tool + " found"));
      if (provider.run(writer, writer, arguments.toArray(String[]::new)) != 0) {
        throw new IOException(tool + " failed on " + sources + ":\n" + log);
      }
      return entriesUnder(output);
    } finally {
      deleteTree(output);
    }
  }
}
