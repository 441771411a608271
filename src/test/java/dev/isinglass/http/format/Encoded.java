package dev.isinglass.http.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// Runs an encoder over boxed rows, and keeps the bytes.
final class Encoded extends Outlet {
  static final byte[] REPORT = "{\"state\":\"FINISHED\"}".getBytes(StandardCharsets.UTF_8);
  static final byte[] PROBLEM = "{\"code\":\"ARITHMETIC\"}".getBytes(StandardCharsets.UTF_8);

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  @Override
  public void write(MemorySegment segment) {
    bytes.writeBytes(segment.toArray(ValueLayout.JAVA_BYTE));
  }

  interface Steps {
    void run(Encoder encoder, Memory memory) throws IOException;
  }

  static byte[] by(Format format, EncoderOptions options, Steps steps) throws IOException {
    try (MemoryPool pool = new MemoryPool(256 << 20);
        Memory memory = pool.open();
        Encoded outlet = new Encoded()) {
      steps.run(format.encoder(outlet, options, memory), memory);
      return outlet.bytes.toByteArray();
    }
  }

  /// One column named `x`, in one batch.
  static byte[] column(Format format, EncoderOptions options, DataType type, List<?> values)
      throws IOException {
    return by(
        format,
        options,
        (encoder, memory) -> {
          encoder.start(Schema.of(new Field("x", type)));
          encoder.write(Batch.of(values.size(), vector(type, values, memory)));
          encoder.finish(() -> REPORT);
        });
  }

  /// One row, and then a failure.
  static byte[] failed(Format format) throws IOException {
    return by(
        format,
        EncoderOptions.DEFAULT,
        (encoder, memory) -> {
          encoder.start(Schema.of(new Field("x", DataType.BIGINT)));
          encoder.write(Batch.of(1, vector(DataType.BIGINT, List.of(1L), memory)));
          encoder.fail(PROBLEM);
        });
  }

  static Vector vector(DataType type, List<?> values, Memory memory) {
    Vector vector = new Vector(type, memory);
    values.forEach(value -> Values.append(vector, value));
    return vector;
  }
}
