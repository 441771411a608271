package dev.isinglass.postgres.wire;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// A client's message, read field by field. To read past its end is a `PROTOCOL_VIOLATION`.
public final class FrontendMessage {
  private final char type;
  private final ByteBuffer body;

  FrontendMessage(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  public char type() {
    return type;
  }

  public int size() {
    return body.limit();
  }

  /// The same message, to be read from its start.
  public FrontendMessage again() {
    return new FrontendMessage(type, body.array());
  }

  public char letter() {
    return (char) (holding(1).get() & 0xff);
  }

  /// An unsigned 16-bit number.
  public int count() {
    return holding(Short.BYTES).getShort() & 0xffff;
  }

  public int int32() {
    return holding(Integer.BYTES).getInt();
  }

  /// Text that ends in a zero.
  public String text() {
    int length = 0;
    while (holding(length + 1).get(body.position() + length) != 0) {
      length++;
    }
    ByteBuffer text = take(length);
    body.get();
    return utf8(text);
  }

  /// Bytes that follow their length; null for NULL.
  public @Nullable ByteBuffer value() {
    int length = int32();
    return length == -1 ? null : take(length);
  }

  public void end() {
    if (body.hasRemaining()) {
      throw malformed();
    }
  }

  /// The text of some bytes, which must be valid UTF-8.
  public static String utf8(ByteBuffer bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException _) {
      throw SqlState.CHARACTER_NOT_IN_REPERTOIRE.error("The text is not valid UTF-8");
    }
  }

  private ByteBuffer take(int length) {
    ByteBuffer taken = holding(length).slice(body.position(), length);
    body.position(body.position() + length);
    return taken;
  }

  private ByteBuffer holding(int bytes) {
    if (bytes < 0 || bytes > body.remaining()) {
      throw malformed();
    }
    return body;
  }

  private SqlStateException malformed() {
    return SqlState.PROTOCOL_VIOLATION.error("A message's fields do not fit its length");
  }
}
