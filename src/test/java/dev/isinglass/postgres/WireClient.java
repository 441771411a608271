package dev.isinglass.postgres;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// A client that sends whatever it is told to, and shows each reply as a short line.
final class WireClient implements AutoCloseable {
  static final int VERSION = 3 << 16;

  private final int port;
  private final Socket socket;
  private final DataInputStream in;
  private int process;
  private int secret;

  WireClient(int port) throws IOException {
    this.port = port;
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static WireClient loggedIn(TestServer server) throws IOException {
    WireClient client = new WireClient(server.port());
    client.open(VERSION, "user", "someone", "").replies();
    return client;
  }

  /// A message without a type.
  WireClient open(Object... fields) throws IOException {
    byte[] body = encode(fields);
    return raw(encode(body.length + 4, body));
  }

  /// A `String` ends in a zero; a `Character`, `Short` or `Integer` takes 1, 2 or 4 bytes.
  WireClient send(char type, Object... fields) throws IOException {
    byte[] body = encode(fields);
    return raw(encode(type, body.length + 4, body));
  }

  WireClient raw(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  List<String> query(String sql) throws IOException {
    return send('Q', sql).replies();
  }

  WireClient parse(String name, String sql, Integer... types) throws IOException {
    return send('P', name, sql, (short) types.length, encode((Object[]) types));
  }

  /// With the values in text.
  WireClient bind(String portal, String statement, String... values) throws IOException {
    ByteArrayOutputStream sized = new ByteArrayOutputStream();
    for (String value : values) {
      byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
      sized.write(encode(bytes.length, bytes));
    }
    return send(
        'B', portal, statement, (short) 0, (short) values.length, sized.toByteArray(), (short) 0);
  }

  List<String> sync() throws IOException {
    return send('S').replies();
  }

  /// Returns when the server has dealt with the request.
  void cancel(boolean rightKey) throws IOException {
    try (WireClient other = new WireClient(port)) {
      other.open(80877102, process, rightKey ? secret : ~secret).replies();
    }
  }

  /// Up to ReadyForQuery, or to `closed`.
  List<String> replies() throws IOException {
    List<String> replies = new ArrayList<>();
    do {
      replies.add(reply());
    } while (!replies.getLast().matches("Z .|closed"));
    return replies;
  }

  String reply() throws IOException {
    int type = in.read();
    if (type < 0) {
      return "closed";
    }
    ByteBuffer body = ByteBuffer.wrap(in.readNBytes(in.readInt() - 4));
    List<Object> parts = new ArrayList<>(List.of((char) type));
    switch (type) {
      case 'Z' -> parts.add((char) body.get());
      case 'R' -> parts.add(body.getInt());
      case 'C' -> parts.add(text(body));
      case 'd' -> parts.add(new String(body.array(), StandardCharsets.UTF_8));
      case 'S' -> parts.add(text(body) + "=" + text(body));
      case 'K' -> {
        process = body.getInt();
        secret = body.getInt();
      }
      case 'E', 'N' -> {
        for (byte field = body.get(); field != 0; field = body.get()) {
          String value = text(body);
          if (field == 'C' || field == 'P' || (field == 'V' && value.equals("FATAL"))) {
            parts.add(value);
          }
        }
      }
      case 't', 'T', 'D' -> {
        for (int left = body.getShort(); left > 0; left--) {
          parts.add(type == 't' ? "" + body.getInt() : type == 'T' ? column(body) : cell(body));
        }
      }
      default -> {}
    }
    return parts.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  int letter() throws IOException {
    return in.read();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  static byte[] encode(Object... fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Object field : fields) {
      switch (field) {
        case String text -> out.write((text + "\0").getBytes(StandardCharsets.UTF_8));
        case Character letter -> out.writeByte(letter);
        case Short number -> out.writeShort(number);
        case Integer number -> out.writeInt(number);
        default -> out.write((byte[]) field);
      }
    }
    return bytes.toByteArray();
  }

  private static String column(ByteBuffer body) {
    String column = text(body) + ":" + body.getInt(body.position() + 6);
    body.position(body.position() + 18);
    return column;
  }

  private static String cell(ByteBuffer body) {
    int length = body.getInt();
    if (length < 0) {
      return "NULL";
    }
    byte[] bytes = new byte[length];
    body.get(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private static String text(ByteBuffer body) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (byte next = body.get(); next != 0; next = body.get()) {
      text.write(next);
    }
    return text.toString(StandardCharsets.UTF_8);
  }
}
