package dev.isinglass.cluster.spark;

import com.google.common.base.Splitter;
import dev.isinglass.cluster.DriverLink;
import dev.isinglass.cluster.link.DriverMessage;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/// One life of the driver, a child process. Its pipes are the only way to it, so it opens no port
/// of ours, and it ends when the server does.
final class DriverProcess implements AutoCloseable {
  private static final Duration FAREWELL = Duration.ofSeconds(10);

  private static final ObjectInputFilter MESSAGES =
      ObjectInputFilter.Config.createFilter(
          "java.lang.*;java.util.*;" + DriverMessage.class.getPackageName() + ".*;!*");

  /// What Spark and, with a local master, the engine reach into.
  private static final List<String> OPENED =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs");

  private final Process process;
  private final BlockingQueue<DriverMessage> outbox = new LinkedBlockingQueue<>();
  private final DriverLink link = new DriverLink(outbox::add);
  private final Thread writer;
  private volatile long lastHeard = System.nanoTime();

  DriverProcess(SparkSettings settings, Map<String, String> properties, DriverFiles files, Path log)
      throws IOException {
    // A driver that is killed leaves copies of the engine and its blocks behind.
    Path temporary = settings.folder().toAbsolutePath().resolve("tmp");
    FileUtils.deleteQuietly(temporary.toFile());
    Files.createDirectories(temporary);
    ProcessBuilder builder =
        new ProcessBuilder(command(settings, properties, files, temporary))
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("ISINGLASS_"));
    environment.put("SPARK_HOME", settings.home().toAbsolutePath().toString());
    environment.putIfAbsent("SPARK_SCALA_VERSION", "2.13");
    if (settings.isLoopback()) {
      environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    }
    process = builder.start();
    outbox.add(new DriverMessage.Configure(properties, files.engine().toString()));
    writer = Thread.ofPlatform().name("isinglass-to-driver").daemon().start(this::write);
  }

  DriverLink link() {
    return link;
  }

  Duration silence() {
    return Duration.ofNanos(System.nanoTime() - lastHeard);
  }

  /// Passes the driver's messages to the link until it ends, and returns why it did.
  ///
  /// @param afterEach runs after each message
  String listen(Runnable afterEach) {
    try (ObjectInputStream in = new ObjectInputStream(process.getInputStream())) {
      in.setObjectInputFilter(MESSAGES);
      while (true) {
        link.receive((DriverMessage) in.readObject());
        lastHeard = System.nanoTime();
        afterEach.run();
      }
    } catch (IOException | ClassNotFoundException ended) {
      return link.lose("the driver ended");
    } catch (RuntimeException | OutOfMemoryError failure) {
      return link.lose("the server could not take a message of the driver: " + failure);
    }
  }

  /// Asks the driver to end, by closing its input, and kills it if it does not.
  @Override
  public void close() {
    var _ = link.lose("the driver was stopped");
    writer.interrupt();
    process
        .onExit()
        .completeOnTimeout(process, FAREWELL.toMillis(), TimeUnit.MILLISECONDS)
        .join()
        .destroyForcibly();
  }

  private void write() {
    try (ObjectOutputStream out = new ObjectOutputStream(process.getOutputStream())) {
      while (true) {
        out.writeObject(outbox.take());
        out.reset();
        out.flush();
      }
    } catch (IOException | InterruptedException ended) {
      outbox.clear();
    }
  }

  private static List<String> command(
      SparkSettings settings, Map<String, String> properties, DriverFiles files, Path temporary) {
    List<String> command =
        new ArrayList<>(
            List.of(
                DriverFiles.tool("java"),
                "-Xmx" + properties.get("spark.driver.memory"),
                SparkProperties.STACK,
                "-Djava.io.tmpdir=" + temporary,
                "-XX:+ExitOnOutOfMemoryError",
                // The standard output is for messages alone.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Xlog:all=warning:stderr",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dio.netty.tryReflectionSetAccessible=true"));
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToList(properties.getOrDefault("spark.driver.extraJavaOptions", "")));
    String classPath =
        Stream.of(
                settings.configuration().toString(),
                settings.jars(),
                files.driver().toString(),
                System.getenv("HADOOP_CONF_DIR"))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(File.pathSeparator));
    command.addAll(List.of("-cp", classPath, "dev.isinglass.spark.SparkDriver"));
    return command;
  }
}
