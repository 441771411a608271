package dev.isinglass.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/// The packaged service in a process of its own, on loopback, with the example plugins.
public final class Service implements AutoCloseable {
  public static final Path ROOT =
      Path.of(System.getProperty("launcher.root", ".")).toAbsolutePath();

  private final String adminToken = UUID.randomUUID().toString();
  private final Path state = Files.createTempDirectory("isinglass-state");
  private final int port;
  private final Process process;

  /// Returns when the service is ready. It uses the checkout's calibration, if there is one.
  public Service(Path data, String... options) throws IOException, InterruptedException {
    this(Map.of(), data, options);
  }

  public Service(Map<String, String> environment, Path data, String... options)
      throws IOException, InterruptedException {
    this(environment, data.toString(), options);
  }

  /// @param data a folder or a bucket's URL
  public Service(Map<String, String> environment, String data, String... options)
      throws IOException, InterruptedException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path calibration = ROOT.resolve(".isinglass/calibration");
    if (Files.isDirectory(calibration)) {
      Files.createSymbolicLink(state.resolve("calibration"), calibration);
    }
    String launcher = System.getProperty("launcher.command", ROOT.resolve("isinglass").toString());
    List<String> command =
        new ArrayList<>(
            List.of(
                launcher,
                "serve",
                "--data",
                data,
                "--state",
                state.toString(),
                "--port",
                "" + port,
                "--examples"));
    command.addAll(List.of(options));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log().toFile());
    builder.environment().putAll(environment);
    builder.environment().put("ISINGLASS_ADMIN_TOKEN", adminToken);
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    for (int tries = 0; !isReady(); tries++) {
      if (!process.isAlive() || tries > 6000) {
        process.destroyForcibly();
        throw new IOException("The service did not start:\n" + Files.readString(log()));
      }
      Thread.sleep(50);
    }
  }

  public int port() {
    return port;
  }

  public String adminToken() {
    return adminToken;
  }

  public long pid() {
    return process.pid();
  }

  public Path log() {
    return state.resolve("service.log");
  }

  public Path state() {
    return state;
  }

  public String get(String path) throws IOException {
    try (InputStream body = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /// The most memory that the process has had resident, where the system tells.
  public OptionalLong peakResidentBytes() throws IOException {
    Path status = Path.of("/proc/" + pid() + "/status");
    return !Files.exists(status)
        ? OptionalLong.empty()
        : Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
            .findFirst();
  }

  /// Whether the process ends by itself within this time.
  public boolean awaitExit(Duration patience) throws InterruptedException {
    return process.waitFor(patience);
  }

  private boolean isReady() {
    try {
      return !get("/q/health/ready").isEmpty();
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public void close() {
    process.destroy();
    process
        .onExit()
        .completeOnTimeout(process, 20, TimeUnit.SECONDS)
        .join()
        .destroyForcibly()
        .onExit()
        .join();
    Scratch.delete(state);
  }
}
