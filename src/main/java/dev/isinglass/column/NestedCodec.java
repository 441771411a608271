package dev.isinglass.column;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns nested values into bytes and back, for hashing and spilling them.
public final class NestedCodec {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final boolean asKey;

  private NestedCodec(boolean asKey) {
    this.asKey = asKey;
  }

  /// Makes the VARBINARY vector `target` the encoded rows of `source`.
  ///
  /// @param asKey give values that group together the same bytes, at the cost of the sign of zero
  public static void encode(Vector source, boolean asKey, Vector target) {
    NestedCodec codec = new NestedCodec(asKey);
    target.clear();
    for (int row = 0; row < source.size(); row++) {
      codec.out.reset();
      codec.write(source.type(), Values.get(source, row));
      target.appendBytes(codec.out.toByteArray());
    }
  }

  public static void decode(Vector source, Vector target) {
    target.clear();
    for (int row = 0; row < source.size(); row++) {
      byte[] bytes = source.text().toArray(source.start(row), source.end(row) - source.start(row));
      Values.append(target, read(target.type(), ByteBuffer.wrap(bytes)));
    }
  }

  private void write(DataType type, @Nullable Object value) {
    out.write(value == null ? 0 : 1);
    switch (value) {
      case null -> {}
      case Boolean flag -> out.write(flag ? 1 : 0);
      case Double number -> writeLong(Double.doubleToLongBits(asKey ? number + 0.0 : number));
      case BigDecimal number ->
          writeBytes(number.setScale(type.scale()).unscaledValue().toByteArray());
      case String text -> writeBytes(text.getBytes(StandardCharsets.UTF_8));
      case byte[] bytes -> writeBytes(bytes);
      case List<?> items -> {
        writeLong(items.size());
        for (int i = 0; i < items.size(); i++) {
          write(itemType(type, i), items.get(i));
        }
      }
      default -> writeLong(Values.unbox(type, value));
    }
  }

  private static @Nullable Object read(DataType type, ByteBuffer in) {
    if (in.get() == 0) {
      return null;
    }
    return switch (type.kind()) {
      case NULL, BOOLEAN -> in.get() != 0;
      case REAL, DOUBLE -> in.getDouble();
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), type.scale());
      case VARCHAR -> new String(readBytes(in), StandardCharsets.UTF_8);
      case VARBINARY -> readBytes(in);
      case TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMP_TZ,
          INTERVAL,
          INTERVAL_MONTHS ->
          Values.box(type, in.getLong());
      case LIST, MAP, STRUCT -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (long size = in.getLong(); items.size() < size; ) {
          items.add(read(itemType(type, items.size()), in));
        }
        yield items;
      }
    };
  }

  private static DataType itemType(DataType type, int position) {
    return type.kind() == Kind.MAP
        ? DataType.struct(type.children())
        : type.child(type.kind() == Kind.LIST ? 0 : position);
  }

  private void writeLong(long value) {
    out.writeBytes(ByteBuffer.allocate(8).putLong(value).array());
  }

  private void writeBytes(byte[] bytes) {
    writeLong(bytes.length);
    out.writeBytes(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[(int) in.getLong()];
    in.get(bytes);
    return bytes;
  }
}
