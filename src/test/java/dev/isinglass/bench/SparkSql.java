package dev.isinglass.bench;

import dev.isinglass.testing.StandaloneSpark;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;

/// `SparkSqlPeer`, as an application of its own on a cluster.
final class SparkSql implements Contender, AutoCloseable {
  private final Duck duck;
  private final Path log;
  private final Process peer;
  private final BufferedWriter requests;
  private final BufferedReader answers;

  /// @param duck turns a number into Arrow
  SparkSql(StandaloneSpark spark, Path table, Duck duck) throws IOException {
    this.duck = duck;
    Path folder = Files.createDirectory(spark.folder().resolve("peer"));
    Path source =
        Files.writeString(folder.resolve("SparkSqlPeer.java"), Script.text("SparkSqlPeer.java"));
    String jar = folder.resolve("peer.jar").toString();
    ProcessBuilder javac =
        new ProcessBuilder(
            program("javac"),
            "-proc:none",
            "-cp",
            spark.classPath(),
            "-d",
            folder.toString(),
            source.toString());
    ProcessBuilder pack =
        new ProcessBuilder(program("jar"), "cf", jar, "-C", folder.toString(), "dev");
    for (ProcessBuilder step : List.of(javac, pack)) {
      if (step.inheritIO().start().onExit().join().exitValue() != 0) {
        throw new IOException("The peer could not be built");
      }
    }
    ProcessBuilder submit =
        new ProcessBuilder(
            program("java"),
            "-Xmx1g",
            "--sun-misc-unsafe-memory-access=allow",
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-cp",
            spark.classPath(),
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            spark.url(),
            "--conf",
            "spark.ui.enabled=false",
            "--conf",
            "spark.log.level=WARN",
            "--conf",
            "spark.driver.host=127.0.0.1",
            "--conf",
            "spark.sql.shuffle.partitions=" + ClusterSuite.CORES,
            "--class",
            "dev.isinglass.peer.SparkSqlPeer",
            jar,
            table.toString());
    submit.environment().putAll(spark.environment());
    this.log = folder.resolve("peer.log");
    this.peer = submit.directory(folder.toFile()).redirectError(log.toFile()).start();
    this.requests = peer.outputWriter(StandardCharsets.UTF_8);
    this.answers = peer.inputReader(StandardCharsets.UTF_8);
  }

  @Override
  public ArrowReader query(String sql) throws Exception {
    return duck.query("SELECT " + Long.parseLong(ask(sql)[0]) + "::BIGINT");
  }

  @Override
  public double time(String sql) throws IOException {
    return Double.parseDouble(ask(sql)[1]);
  }

  @Override
  public void close() {
    peer.destroy();
    peer.onExit().join();
  }

  private String[] ask(String sql) throws IOException {
    requests.write(sql + "\n");
    requests.flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("Spark SQL has ended:\n" + Files.readString(log));
    }
    return answer.split(" ", -1);
  }

  private static String program(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
