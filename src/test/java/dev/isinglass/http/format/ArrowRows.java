package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.v3.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/// An IPC stream as Arrow Java reads it: the schema as text, and each row's cells joined by `|`.
public record ArrowRows(String schema, List<String> rows) {
  public static ArrowRows read(byte[] stream) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(stream), allocator, new Codecs())) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      List<String> rows = new ArrayList<>();
      while (reader.loadNextBatch()) {
        root.getFieldVectors().stream()
            .filter(vector -> !(vector instanceof MapVector)) // The validator rejects every map.
            .forEach(ValueVectorUtility::validateFull);
        for (int row = 0; row < root.getRowCount(); row++) {
          StringJoiner cells = new StringJoiner("|");
          for (FieldVector vector : root.getFieldVectors()) {
            cells.add(cell(reader, vector, row));
          }
          rows.add(cells.toString());
        }
      }
      return new ArrowRows(root.getSchema().getFields().toString(), rows);
    }
  }

  private static String cell(ArrowStreamReader reader, FieldVector vector, int row) {
    Object value = vector.getObject(row);
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding != null && value != null) {
      value = reader.lookup(encoding.getId()).getVector().getObject(((IntVector) vector).get(row));
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  private static final class Codecs implements CompressionCodec.Factory {
    @Override
    public CompressionCodec createCodec(CodecType type) {
      return type == CodecType.NO_COMPRESSION ? NoCompressionCodec.INSTANCE : new Decoder(type);
    }

    @Override
    public CompressionCodec createCodec(CodecType type, int level) {
      return createCodec(type);
    }
  }

  /// Decodes with other implementations than those that encode.
  private static final class Decoder extends AbstractCompressionCodec {
    private final CodecType type;

    Decoder(CodecType type) {
      this.type = type;
    }

    @Override
    protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf compressed) {
      byte[] frame = new byte[(int) compressed.writerIndex() - Long.BYTES];
      compressed.getBytes(Long.BYTES, frame);
      InputStream source = new ByteArrayInputStream(frame);
      try (InputStream input =
          type == CodecType.ZSTD
              ? new ZstdInputStream(source)
              : new FramedLZ4CompressorInputStream(source)) {
        byte[] plain = input.readAllBytes();
        assertThat((long) plain.length).isEqualTo(readUncompressedLength(compressed));
        ArrowBuf buffer = allocator.buffer(plain.length);
        buffer.writeBytes(plain);
        return buffer;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf plain) {
      throw new UnsupportedOperationException();
    }

    @Override
    public CodecType getCodecType() {
      return type;
    }
  }
}
