package dev.isinglass.http;

import io.restassured.RestAssured;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// One request on a bare socket, for what HTTP clients hide: stalling, hanging up, HTTP/1.0 and
/// the last chunk.
final class Wire implements AutoCloseable {
  /// @param whole whether the framing said that the body had ended
  @SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
  record Reply(int status, String head, byte[] body, boolean whole) {
    String text() {
      return new String(body, StandardCharsets.ISO_8859_1);
    }
  }

  private final Socket socket;

  Wire(int port, String requestLine, String body, String... headers) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    List<String> lines = new ArrayList<>(List.of(requestLine));
    lines.addAll(List.of(headers));
    if (lines.stream().noneMatch(line -> line.startsWith("Content-Length:"))) {
      lines.add("Content-Length: " + body.length());
    }
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: localhost");
    }
    String request = String.join("\r\n", lines) + "\r\n\r\n" + body;
    socket.getOutputStream().write(request.getBytes(StandardCharsets.ISO_8859_1));
  }

  static Wire query(String parameters, String sql, String... headers) throws IOException {
    return new Wire(RestAssured.port, "POST /query" + parameters + " HTTP/1.1", sql, headers);
  }

  static Reply call(String requestLine, String body, String... headers) throws IOException {
    try (Wire wire = new Wire(RestAssured.port, requestLine, body, headers)) {
      return wire.reply();
    }
  }

  Reply reply() throws IOException {
    InputStream in = socket.getInputStream();
    StringBuilder lines = new StringBuilder();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      lines.append(line.toLowerCase(Locale.ROOT)).append('\n');
    }
    String head = lines.toString();
    int status = Integer.parseInt(head.substring(9, 12));
    if (!head.contains("transfer-encoding: chunked")) {
      int length = Integer.parseInt(head.replaceAll("(?s).*content-length: (\\d+).*", "$1"));
      byte[] body = in.readNBytes(length);
      return new Reply(status, head, body, body.length == length);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    String size = line(in);
    for (; !size.isEmpty() && !size.equals("0"); size = line(in)) {
      body.writeBytes(in.readNBytes(Integer.parseInt(size, 16)));
      line(in);
    }
    return new Reply(status, head, body.toByteArray(), size.equals("0"));
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
