package dev.isinglass.storage.parquet;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/// A column chunk's bloom filter. It hashes stored bytes, so a SQL value is looked up under every
/// stored form that equals it, and passes if that form is not certain.
final class BloomFilter {
  private static final int LONGEST_HEADER = 256;
  private static final int LARGEST = 8 << 20;
  private static final int BLOCK_BYTES = 32;

  private final BlockSplitBloomFilter bits;

  private BloomFilter(byte[] bits) {
    this.bits = new BlockSplitBloomFilter(bits);
  }

  /// @throws MalformedFileException if it is damaged, too large or of an unknown kind
  static BloomFilter read(OpenFile file, long offset) {
    BloomFilterHeader header = new BloomFilterHeader();
    int length =
        Thrift.tryRead(
            header, file.read(offset, Math.clamp(file.size() - offset, 0, LONGEST_HEADER)));
    if (length < 0
        || !header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()
        || header.numBytes <= 0
        || header.numBytes > LARGEST
        || header.numBytes % BLOCK_BYTES != 0) {
      throw new MalformedFileException("its bloom filter cannot be used");
    }
    return new BloomFilter(file.read(offset + length, header.numBytes));
  }

  int bytes() {
    return bits.getBitsetSize();
  }

  /// Synchronized because the library's filter keeps scratch space in its fields.
  synchronized boolean mightContain(Leaf leaf, Object value) {
    try {
      return switch (leaf.conversion()) {
        case COPY, SCALED_INT32, SCALED_INT64, UNSIGNED_INT32 ->
            value instanceof Double number ? hasFloat(leaf, number) : hasInteger(leaf, value);
        case UNSIGNED_INT64 -> bits.findHash(bits.hash(((BigDecimal) value).longValue()));
        case BYTES ->
            hasBytes(
                value instanceof String text
                    ? text.getBytes(StandardCharsets.UTF_8)
                    : (byte[]) value);
        case UUID -> hasBytes(HexFormat.of().parseHex(((String) value).replace("-", "")));
        case NONE, BOOLEAN, UNSIGNED_SMALL, INT96, FLOAT16, DECIMAL_BYTES, INTERVAL -> true;
      };
    } catch (ArithmeticException | IllegalArgumentException | ClassCastException _) {
      return true;
    }
  }

  private boolean hasFloat(Leaf leaf, double value) {
    if (Double.isNaN(value) || !leaf.type().kind().isFloat()) {
      return true;
    }
    return hasFloatBits(leaf, value) || (value == 0 && hasFloatBits(leaf, -value));
  }

  private boolean hasFloatBits(Leaf leaf, double value) {
    return bits.findHash(
        leaf.physical() == Type.FLOAT ? bits.hash((float) value) : bits.hash(value));
  }

  private boolean hasInteger(Leaf leaf, Object value) {
    Kind kind = leaf.type().kind();
    // Some writers hash 8- and 16-bit integers at that width.
    if (kind == Kind.TINYINT
        || kind == Kind.SMALLINT
        || Values.box(leaf.type(), 0).getClass() != value.getClass()) {
      return true;
    }
    long held = Values.unbox(leaf.type(), value);
    // These may be stored as other numbers.
    if (value.equals(LocalTime.MAX)
        || (leaf.reading().calendar() != null && !HybridCalendar.isSafeBound(leaf.type(), held))) {
      return true;
    }
    long stored = held / leaf.reading().factor();
    return bits.findHash(
        leaf.physical() == Type.INT32 ? bits.hash((int) stored) : bits.hash(stored));
  }

  private boolean hasBytes(byte[] value) {
    return bits.findHash(bits.hash(Binary.fromConstantByteArray(value)));
  }
}
