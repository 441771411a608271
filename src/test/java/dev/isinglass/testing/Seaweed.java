package dev.isinglass.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.isinglass.storage.s3.BucketCredentials;
import dev.isinglass.storage.s3.BucketSettings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// A real S3 store, SeaweedFS, in a process of its own on loopback. It has one bucket.
public final class Seaweed implements AutoCloseable {
  public static final String BUCKET = "archive";
  public static final String ACCESS_KEY = "isinglass-test";
  public static final String SECRET_KEY = "secret-" + UUID.randomUUID();

  private static final List<String> PORTS =
      List.of("s3.port", "master.port", "volume.port", "filer.port");

  private static Seaweed shared;

  private final Path folder = Files.createTempDirectory("weed");
  private final int port;
  private final Process process;
  private final S3Client client;

  /// One for all tests. Skips the test if `weed` is not on the `PATH`, unless `CI` is set.
  public static synchronized Seaweed shared() throws IOException {
    assumeTrue(isInstalled() || System.getenv("CI") != null, "SeaweedFS (weed) is not installed");
    if (shared == null) {
      shared = new Seaweed();
    }
    return shared;
  }

  public static boolean isInstalled() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(place -> Files.isExecutable(Path.of(place, "weed")));
  }

  private Seaweed() throws IOException {
    System.setProperty("aws.disableEc2Metadata", "true");
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
          "actions": ["Admin", "Read", "Write", "List"]}]}
        """
            .formatted(ACCESS_KEY, SECRET_KEY));
    String fixed =
        "weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false"
            + " -master.volumeSizeLimitMB=256 -volume.max=32 -filer.localSocket=f.sock"
            + " -s3 -s3.port.iceberg=0 -s3.localSocket=s.sock -s3.config=s3.json";
    List<String> command = new ArrayList<>(List.of(fixed.split(" ")));
    List<ServerSocket> free = new ArrayList<>();
    for (String name : PORTS) {
      for (String option : List.of(name, name + ".grpc")) {
        free.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        command.add("-" + option + "=" + free.getLast().getLocalPort());
      }
    }
    port = free.getFirst().getLocalPort();
    for (ServerSocket socket : free) {
      socket.close();
    }
    Path log = folder.resolve("weed.log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    client =
        S3Client.builder()
            .region(Region.US_EAST_1)
            .credentialsProvider(() -> AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY))
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(it -> it.defaultProfileFile(ProfileFile.aggregator().build()))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(it -> it.chunkedEncodingEnabled(false))
            .endpointOverride(URI.create("http://127.0.0.1:" + port))
            .forcePathStyle(true)
            .build();
    for (long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos(); !takesObjects(); ) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        throw new IOException("SeaweedFS did not start:\n" + Files.readString(log));
      }
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }

  private boolean takesObjects() {
    try {
      if (client.listBuckets().buckets().isEmpty()) {
        client.createBucket(request -> request.bucket(BUCKET));
      }
      put("ready", new byte[4096]);
      return true;
    } catch (SdkException _) {
      return false;
    }
  }

  public int port() {
    return port;
  }

  /// With the right keys, for the store itself or a proxy in front of it.
  public static BucketSettings settings(int port) {
    return settings(port, BucketCredentials.keys(ACCESS_KEY, SECRET_KEY));
  }

  public static BucketSettings settings(int port, BucketCredentials credentials) {
    return new BucketSettings(
        "http://127.0.0.1:" + port, "us-east-1", credentials, 16, 4, Duration.ofMinutes(1));
  }

  public void put(String key, byte[] bytes) {
    client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromBytes(bytes));
  }

  public void delete(String key) {
    client.deleteObject(request -> request.bucket(BUCKET).key(key));
  }

  /// Copies a folder's files under a prefix, and returns the URL of that.
  public String upload(Path data, String prefix) {
    try (Stream<Path> paths = Files.walk(data)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        put(prefix + "/" + data.relativize(file), Files.readAllBytes(file));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return "s3://" + BUCKET + "/" + prefix;
  }

  /// It would outlive SIGTERM.
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Scratch.delete(folder);
  }
}
