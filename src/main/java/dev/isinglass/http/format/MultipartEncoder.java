package dev.isinglass.http.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/// Two parts: the Arrow stream, then the report.
final class MultipartEncoder implements Encoder {
  private final Outlet outlet;
  private final Encoder rows;

  /// Random, so that no value in a result can imitate it.
  private final String boundary = "isinglass-" + UUID.randomUUID();

  MultipartEncoder(Outlet outlet, Encoder rows) {
    this.outlet = outlet;
    this.rows = rows;
  }

  @Override
  public String contentType() {
    return Format.MULTIPART.mediaType() + "; boundary=" + boundary;
  }

  @Override
  public void describe(List<Map<String, String>> described) {
    rows.describe(described);
  }

  @Override
  public void start(Schema schema) throws IOException {
    text(partHeader("result", rows.contentType()));
    rows.start(schema);
  }

  @Override
  public void write(Batch batch) throws IOException {
    rows.write(batch);
  }

  @Override
  public void finish(Supplier<byte[]> report) throws IOException {
    byte[] json = report.get();
    rows.finish(report);
    text("\r\n" + partHeader("report", Format.JSON.mediaType()));
    outlet.write(json);
    text("\r\n--" + boundary + "--\r\n");
  }

  @Override
  public void fail(byte[] problem) throws IOException {
    rows.fail(problem);
  }

  private String partHeader(String name, String contentType) {
    return "--%s\r\nContent-Type: %s\r\nContent-Disposition: inline; name=\"%s\"\r\n\r\n"
        .formatted(boundary, contentType, name);
  }

  private void text(String text) {
    outlet.write(text.getBytes(StandardCharsets.US_ASCII));
  }
}
