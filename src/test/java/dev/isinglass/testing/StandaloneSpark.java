package dev.isinglass.testing;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/// A real Spark master and its workers, each a process on loopback, with authentication on.
public final class StandaloneSpark implements AutoCloseable {
  public static final String SECRET = "spark-" + UUID.randomUUID();

  private final Path folder = Files.createTempDirectory("isinglass-spark");
  private final Path home = home();
  private final int port;
  private final int pagesPort;
  private final Process master;
  private final List<Process> workers = new ArrayList<>();

  /// Starts the processes, and waits for the master.
  ///
  /// @param cores that each worker offers
  /// @param properties further lines of `spark-defaults.conf`
  public StandaloneSpark(int workerCount, int cores, String... properties)
      throws IOException, InterruptedException {
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = one.getLocalPort();
      pagesPort = other.getLocalPort();
    }
    Files.writeString(
        folder.resolve("spark-defaults.conf"),
        """
        spark.master.rest.enabled false
        spark.authenticate true
        spark.authenticate.secret %s
        %s
        """
            .formatted(SECRET, String.join("\n", properties)));
    master = start("master", "master.Master", "--port", "" + port, "--webui-port", "" + pagesPort);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    for (int tries = 0; !hasPages(); tries++) {
      if (!master.isAlive() || tries > 1200) {
        throw new IOException(
            "The master did not start:\n" + Files.readString(folder.resolve("master.log")));
      }
      Thread.sleep(100);
    }
    for (int worker = 0; worker < workerCount; worker++) {
      workers.add(
          start(
              "worker-" + worker,
              "worker.Worker",
              "--cores",
              "" + cores,
              "--memory",
              "8g",
              "--webui-port",
              "0",
              "--work-dir",
              folder.resolve("work-" + worker).toString(),
              url()));
    }
  }

  public String url() {
    return "spark://127.0.0.1:" + port;
  }

  /// What a server or another application needs to use this cluster.
  public Map<String, String> environment() {
    return Map.of(
        "JAVA_HOME", System.getProperty("java.home"),
        "SPARK_HOME", home.toString(),
        "SPARK_CONF_DIR", folder.toString(),
        "SPARK_LOCAL_IP", "127.0.0.1",
        "SPARK_SCALA_VERSION", "2.13");
  }

  public String classPath() {
    return home.resolve("jars") + File.separator + "*";
  }

  /// Holds the settings, and the logs of the master, the workers and the executors.
  public Path folder() {
    return folder;
  }

  public List<ProcessHandle> workers() {
    return workers.stream().map(Process::toHandle).toList();
  }

  public List<ProcessHandle> executors() {
    return workers.stream().flatMap(Process::children).toList();
  }

  /// One of the master's pages.
  public String page(String path) throws IOException {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + pagesPort + path).toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> all =
        Stream.of(List.of(master.toHandle()), workers(), executors())
            .flatMap(List::stream)
            .toList();
    all.forEach(ProcessHandle::destroyForcibly);
    workers.forEach(worker -> worker.onExit().join());
    FileUtils.deleteQuietly(folder.toFile());
  }

  private boolean hasPages() {
    try {
      return page("/json/").contains("ALIVE");
    } catch (IOException _) {
      return false;
    }
  }

  private Process start(String name, String daemon, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx192m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath(),
                "org.apache.spark.deploy." + daemon,
                "--host",
                "127.0.0.1"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile());
    builder.environment().putAll(environment());
    return builder.start();
  }

  private static Path home() throws IOException, InterruptedException {
    Process launcher =
        new ProcessBuilder(Service.ROOT.resolve("isinglass").toString(), "spark-home")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String path =
        new String(launcher.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    if (launcher.waitFor() != 0) {
      throw new IOException("Spark could not be assembled");
    }
    return Path.of(path);
  }
}
