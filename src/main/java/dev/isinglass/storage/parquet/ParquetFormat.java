package dev.isinglass.storage.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.column.Memory;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;

/// Parquet, as a format of tables.
public final class ParquetFormat implements StorageFormat {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] ENCRYPTED_MAGIC = "PARE".getBytes(StandardCharsets.US_ASCII);
  private static final int TRAILER_BYTES = 8;
  private static final int FIRST_READ = 8 << 10;
  private static final int LARGEST_FOOTER = 256 << 20;

  // The files of a table mostly have one schema, and a wide one is as large as their statistics.
  private final Cache<SchemaReader.Input, FileSchema> schemas =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private final Indexes indexes = new Indexes();

  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public Declaration function() {
    return new Declaration("read_parquet(paths)", "The rows of Parquet files.");
  }

  @Override
  public List<String> extensions() {
    return List.of(".parquet", ".parq", ".pq", ".parquet.gzip", ".parquet.snappy");
  }

  @Override
  public boolean recognises(StoredFile file) {
    try (OpenFile open = file.open()) {
      return open.size() >= MAGIC.length && Arrays.equals(open.read(0, MAGIC.length), MAGIC);
    }
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    ReadOptions.parse(options);
  }

  @Override
  public FileContents describe(StoredFile file, Map<String, String> options) {
    FileMetaData footer;
    try (OpenFile open = file.open()) {
      footer = Thrift.read(new FileMetaData(), footerBytes(open), "its footer");
    }
    FileSchema schema =
        schemas.get(SchemaReader.Input.of(footer, ReadOptions.parse(options)), SchemaReader::read);
    return new ParquetFile(file, schema, new ChunkTable(footer, schema), indexes);
  }

  @Override
  public BlockReader reader(Memory memory) {
    return new RowGroupReader(memory);
  }

  private static byte[] footerBytes(OpenFile file) {
    long size = file.size();
    if (size < MAGIC.length + TRAILER_BYTES) {
      throw new MalformedFileException("at " + size + " bytes it is too short for a Parquet file");
    }
    int tailLength = (int) Math.min(size, FIRST_READ);
    byte[] tail = file.read(size - tailLength, tailLength);
    byte[] magic = Arrays.copyOfRange(tail, tailLength - MAGIC.length, tailLength);
    if (Arrays.equals(magic, ENCRYPTED_MAGIC)) {
      throw new MalformedFileException("it is encrypted");
    }
    if (!Arrays.equals(magic, MAGIC)) {
      throw new MalformedFileException(
          "it does not end with a Parquet footer; it is cut short, still being written, or not"
              + " Parquet");
    }
    int end = tailLength - TRAILER_BYTES;
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    if (length <= 0 || length > Math.min(LARGEST_FOOTER, size - TRAILER_BYTES - MAGIC.length)) {
      throw new MalformedFileException("its footer claims a length of " + length + " bytes");
    }
    return length <= end
        ? Arrays.copyOfRange(tail, end - length, end)
        : file.read(size - TRAILER_BYTES - length, length);
  }
}
