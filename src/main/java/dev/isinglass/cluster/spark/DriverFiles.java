package dev.isinglass.cluster.spark;

import dev.isinglass.cluster.link.DriverMessage;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;

/// What a driver is started with.
///
/// @param driver a jar of the classes that know Spark
/// @param engine a zip file with each entry of the engine's class path, for the executors
record DriverFiles(Path driver, Path engine) {
  private static final List<String> SOURCES =
      List.of(
          "package-info",
          "EngineHost",
          "FragmentRdd",
          "Published",
          "SparkDriver",
          "SparkJobs",
          "Summaries");

  /// Makes both anew, so that they are always those of this server and this installation.
  static DriverFiles build(SparkSettings settings) throws IOException, InterruptedException {
    Path folder = settings.folder().toAbsolutePath();
    Path work = folder.resolve("build");
    FileUtils.deleteDirectory(work.toFile());
    DriverFiles files = new DriverFiles(folder.resolve("driver.jar"), folder.resolve("engine.zip"));
    List<Path> classPath = engineClassPath();
    Path classes = compile(settings, classPath, work);
    try (ZipOutputStream jar = zip(files.driver)) {
      add(classes, "", jar);
    }
    try (ZipOutputStream zip = zip(files.engine)) {
      for (int place = 0; place < classPath.size(); place++) {
        add(
            classPath.get(place),
            "%04d-%s".formatted(place, classPath.get(place).getFileName()),
            zip);
      }
    }
    FileUtils.deleteDirectory(work.toFile());
    return files;
  }

  /// A program of the JDK that runs this one.
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private static Path compile(SparkSettings settings, List<Path> engine, Path work)
      throws IOException, InterruptedException {
    if (!Files.isExecutable(Path.of(tool("javac")))) {
      throw new IOException("the driver is compiled when it starts, and this Java has no javac");
    }
    Path classes = work.resolve("classes");
    for (Class<?> message : DriverMessage.class.getNestMembers()) {
      String name = message.getName().replace('.', '/') + ".class";
      extract(name, classes.resolve(name));
    }
    String classPath =
        Stream.concat(Stream.of(settings.jars()), engine.stream().map(Path::toString))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                tool("javac"),
                "-J-XX:TieredStopAtLevel=1",
                "-proc:none",
                "-nowarn",
                "-d",
                classes.toString(),
                "-cp",
                classPath));
    for (String name : SOURCES) {
      command.add(extract("spark/" + name + ".java", work.resolve(name + ".java")).toString());
    }
    Process javac = new ProcessBuilder(command).redirectErrorStream(true).start();
    String complaints = new String(javac.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (javac.waitFor() != 0) {
      throw new IOException(
          "the driver does not compile against this Spark, which must be 4.2 or later: "
              + complaints.lines().findFirst().orElse(""));
    }
    return classes;
  }

  private static Path extract(String resource, Path target) throws IOException {
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    try (InputStream bytes =
        Objects.requireNonNull(DriverFiles.class.getResourceAsStream("/" + resource), resource)) {
      Files.copy(bytes, target);
    }
    return target;
  }

  /// The packaged server is started with one small jar, beside which the others lie.
  private static List<Path> engineClassPath() throws IOException {
    List<Path> entries =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .map(Path::toAbsolutePath)
            .filter(Files::exists)
            .toList();
    if (entries.size() != 1 || !entries.getFirst().endsWith("quarkus-run.jar")) {
      return entries;
    }
    List<Path> jars = new ArrayList<>();
    for (String part : List.of("app", "lib/main", "lib/boot")) {
      try (Stream<Path> listed = Files.list(entries.getFirst().resolveSibling(part))) {
        // An executor has no log manager of the framework's for libraries to be bridged to.
        jars.addAll(
            listed
                .filter(jar -> !jar.getFileName().toString().startsWith("org.jboss."))
                .sorted()
                .toList());
      }
    }
    return jars;
  }

  private static ZipOutputStream zip(Path file) throws IOException {
    ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    zip.setLevel(Deflater.NO_COMPRESSION);
    return zip;
  }

  /// Adds a file, or all the files of a folder, under a name.
  private static void add(Path source, String name, ZipOutputStream zip) throws IOException {
    try (Stream<Path> paths = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        zip.putNextEntry(new ZipEntry(Path.of(name).resolve(source.relativize(file)).toString()));
        Files.copy(file, zip);
      }
    }
  }
}
