package dev.isinglass.http.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.state.StateFailures;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/// For HTTP/1.0, where a broken connection looks like the end of the body: the result goes to a
/// file, and is sent with its length once it is whole.
final class SpooledDelivery extends Delivery {
  private static final System.Logger LOG = System.getLogger(SpooledDelivery.class.getName());
  private static final Pattern OLD_HOP = Pattern.compile("(^|,)\\s*(HTTP/)?1\\.0\\s");

  private final HttpServerResponse response;
  private final long limit;
  private final Path file;
  private OutputStream spool;
  private String contentType = "";
  private long size;

  SpooledDelivery(HttpServerResponse response, Path folder, long limit) {
    this.response = response;
    this.limit = limit;
    try {
      this.file = Files.createTempFile(Files.createDirectories(folder), "result", ".tmp");
      this.spool = open(file);
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  /// Whether the answer travels any part of its way as HTTP/1.0, which proxies tell in `Via`.
  static boolean isNeededFor(HttpServerRequest request) {
    return request.version() == HttpVersion.HTTP_1_0
        || OLD_HOP.matcher(String.join(",", request.headers().getAll("Via"))).find();
  }

  @Override
  void begin(String contentType) {
    this.contentType = contentType;
  }

  @Override
  public void write(MemorySegment bytes) {
    size += bytes.byteSize();
    if (size > limit) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          ("A result for an HTTP/1.0 client is buffered, and this one is over %d bytes"
                  + " (isinglass.limits.buffered-result); use HTTP/1.1, which in nginx is"
                  + " proxy_http_version 1.1")
              .formatted(limit));
    }
    try {
      spool.write(bytes.toArray(ValueLayout.JAVA_BYTE));
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  @Override
  boolean retract() {
    try {
      spool.close();
      spool = open(file);
    } catch (IOException e) {
      throw noRoom(e);
    }
    size = 0;
    return true;
  }

  @Override
  void complete() {
    try {
      spool.close();
    } catch (IOException e) {
      throw noRoom(e);
    }
    response.putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    // The file is open when this returns, and its space is freed when it is closed.
    response.sendFile(file.toString());
    abandon();
  }

  @Override
  void abandon() {
    try (OutputStream _ = spool) {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.log(Level.WARNING, "Cannot clean up " + file, e);
    }
  }

  private static OutputStream open(Path file) throws IOException {
    return new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
  }

  private static IsinglassException noRoom(IOException cause) {
    return new IsinglassException(
        ErrorCode.LIMIT, "Cannot buffer the result on disk: " + StateFailures.reason(cause), cause);
  }
}
