package dev.isinglass.column;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// One column of values in Arrow's layout (but booleans take a byte), reused from batch to batch.
///
/// A writer either calls [#reset] and then fills [#values] in place, or calls [#clear] and appends.
/// The value under a NULL is arbitrary, but its offsets or its dictionary code are always valid.
/// Only the code that made a vector may change it.
public final class Vector {
  private static final AtomicLong IDENTITIES = new AtomicLong();

  private final DataType type;
  private final Layout layout;
  private final Memory memory;
  private final Buffer values;
  private final Buffer bytes;
  private final Buffer validity;
  private @Nullable NestedWriter nested;
  private @Nullable Vector ownEntries;
  private @Nullable Vector dictionary;
  private boolean mayHaveNulls;
  private int size;
  private long identity;

  public Vector(DataType type, Memory memory) {
    this.type = type;
    this.layout = type.layout();
    this.memory = memory;
    this.values = memory.buffer();
    this.bytes = memory.buffer();
    this.validity = memory.buffer();
    clear();
  }

  public static Vector[] allocate(List<DataType> types, Memory memory) {
    return types.stream().map(type -> new Vector(type, memory)).toArray(Vector[]::new);
  }

  public DataType type() {
    return type;
  }

  public Layout layout() {
    return layout;
  }

  public int size() {
    return size;
  }

  /// The fixed-width values; for [Layout#BYTES], `size + 1` offsets from 0, or else the codes.
  public Buffer values() {
    return values;
  }

  /// The bytes that a plain [Layout#BYTES] vector's offsets point into.
  public Buffer bytes() {
    return bytes;
  }

  /// Appends rows to a plain vector of a nested type.
  public NestedWriter nested() {
    if (nested == null) {
      nested = new NestedWriter(this, memory.buffer());
    }
    return nested;
  }

  /// An emptied vector that lives as long as this one, to serve as its dictionary.
  Vector ownEntries() {
    if (ownEntries == null) {
      ownEntries = new Vector(type, memory);
    }
    ownEntries.clear();
    return ownEntries;
  }

  /// Roughly the bytes that the rows take, not counting a dictionary.
  public long byteSize() {
    long fixed = (long) size * layout.width();
    return layout == Layout.BYTES && dictionary == null ? fixed + values.getInt(size) : fixed;
  }

  // Size

  public void clear() {
    reset(0);
  }

  /// Makes this `rows` uninitialised, plain, non-NULL rows. A writer of strings then sets offsets
  /// 1 to `rows` and grows [#bytes] itself.
  public void reset(int rows) {
    dictionary = null;
    mayHaveNulls = false;
    size = 0;
    extend(rows);
    if (layout == Layout.BYTES) {
      values.setInt(0, 0);
      bytes.ensure(0);
    }
    if (nested != null) {
      nested.reset();
    }
  }

  /// Makes this `rows` uninitialised codes into `entries`: a plain, non-empty vector without NULLs,
  /// which stays unchanged while these rows are in use. Entries may repeat.
  public void resetCodes(int rows, Vector entries) {
    reset(rows);
    dictionary = entries;
  }

  /// Empties this, for rows that are plain or codes as those of `other` are.
  public void clearLike(Vector other) {
    Vector entries = other.dictionary;
    clear();
    dictionary = entries;
  }

  /// Makes this `rows` NULLs.
  public void resetToNulls(int rows) {
    reset(rows);
    values.fill(0, (rows + 1L) * layout.width(), 0);
    trackNulls().fill(0, words(rows) * 8L, 0);
  }

  /// Adds `rows` uninitialised, non-NULL rows, and returns the index of the first.
  public int extend(int rows) {
    int first = size;
    if (rows > Integer.MAX_VALUE - 64 - first) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A column in memory cannot hold 2 billion rows");
    }
    size = first + rows;
    identity = 0;
    values.ensure((long) size * layout.width());
    if (mayHaveNulls && rows > 0) {
      validity.ensure(words(size) * 8L);
      int word = first >>> 6;
      validity.setLong(word, validity.getLong(word) | -1L << first);
      for (word++; word < words(size); word++) {
        validity.setLong(word, -1L);
      }
    }
    return first;
  }

  /// Gives the memory back before the scope closes, and leaves this vector empty.
  public void release() {
    values.free();
    bytes.free();
    validity.free();
    if (ownEntries != null) {
      ownEntries.release();
    }
    clear();
  }

  // NULLs

  public boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  /// One bit a row, set where the row is not NULL. Meaningful only if [#mayHaveNulls]; the bits
  /// past the last row are arbitrary.
  public Buffer validity() {
    return validity;
  }

  /// Turns [#mayHaveNulls] on, and returns the bitmap for the caller to change.
  public Buffer trackNulls() {
    if (!mayHaveNulls) {
      validity.reset(words(size) * 8L).fill(0, words(size) * 8L, -1);
      mayHaveNulls = true;
    }
    return validity;
  }

  public boolean isNull(int row) {
    return mayHaveNulls && !validity.getBit(row);
  }

  public void setNull(int row) {
    trackNulls().clearBit(row);
  }

  /// Makes NULL every row that is NULL in `other`, which is at least as long.
  public void addNullsOf(Vector other) {
    if (other.mayHaveNulls) {
      trackNulls();
      for (int word = 0; word < words(size); word++) {
        validity.setLong(word, validity.getLong(word) & other.validity.getLong(word));
      }
    }
  }

  public int nullCount() {
    if (!mayHaveNulls) {
      return 0;
    }
    int present = 0;
    for (int word = 0; word < size >>> 6; word++) {
      present += Long.bitCount(validity.getLong(word));
    }
    return size - present - Long.bitCount(validity.getLong(size >>> 6) & ~(-1L << size));
  }

  /// The 64-bit words in a bitmap of `rows`.
  public static int words(int rows) {
    return (rows + 63) >>> 6;
  }

  // Strings

  /// The entries that [#values] are codes into, or null if this vector is plain.
  public @Nullable Vector dictionary() {
    return dictionary;
  }

  /// A number that no other vector has, and that changes when this one is reset or extended: the
  /// key under which to cache work on a dictionary.
  public synchronized long identity() {
    if (identity == 0) {
      identity = IDENTITIES.incrementAndGet();
    }
    return identity;
  }

  /// The buffer that holds the strings, whether plain or in a dictionary.
  public Buffer text() {
    return dictionary == null ? bytes : dictionary.bytes;
  }

  /// Where in [#text] a row's string starts.
  public int start(int row) {
    return dictionary == null ? values.getInt(row) : dictionary.values.getInt(values.getInt(row));
  }

  /// Where in [#text] a row's string ends.
  public int end(int row) {
    return dictionary == null
        ? values.getInt(row + 1L)
        : dictionary.values.getInt(values.getInt(row) + 1L);
  }

  /// The length in bytes of the longest string, found by looking at every row.
  public int longest() {
    int longest = 0;
    for (int row = 0; row < size; row++) {
      longest = Math.max(longest, end(row) - start(row));
    }
    return longest;
  }

  /// Appends a row of `length` uninitialised bytes to a plain vector, and returns their offset in
  /// [#bytes].
  public int appendUninitialised(int length) {
    int start = values.getInt(size);
    ensureBytes((long) start + length);
    values.setInt(extend(1) + 1L, start + length);
    return start;
  }

  public void appendBytes(Buffer source, long offset, int length) {
    int start = appendUninitialised(length);
    Bytes.copy(source, offset, bytes, start, length);
  }

  public void appendBytes(byte[] source) {
    int start = appendUninitialised(source.length);
    bytes.copyFrom(source, 0, start, source.length);
  }

  /// Grows [#bytes] to `total`, which 32-bit offsets must be able to address.
  public Buffer ensureBytes(long total) {
    if (total > Integer.MAX_VALUE) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A column in memory cannot hold 2 GiB of text or nested values");
    }
    return bytes.ensure(total);
  }

  /// Appends a NULL to a plain vector.
  public void appendNull() {
    if (layout == Layout.BYTES) {
      appendUninitialised(0);
    } else {
      extend(1);
    }
    setNull(size - 1);
  }
}
