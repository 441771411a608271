package dev.isinglass.http.format;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.util.Arrays;

/// Codes one text column for the `dictionary` option.
///
/// The engine's dictionaries cannot be sent as they are: they change from batch to batch and may
/// repeat an entry, which pandas refuses in a categorical. This one holds each string once, is sent
/// again only when it has grown, and starts over when large, so that unique strings cost neither
/// unbounded memory nor quadratic traffic.
final class ResultDictionary {
  private static final int KEPT_BYTES = 256 << 10;
  private static final int ABSENT = -1;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final long id;
  private final Vector entries;
  private final Buffer codes;
  private int[] slots = absent(1024);
  private int[] codeOfSourceEntry = {};
  private long sourceIdentity;
  private int sentEntries = ABSENT;

  ResultDictionary(long id, Memory memory) {
    this.id = id;
    this.entries = new Vector(DataType.VARCHAR, memory);
    this.codes = memory.buffer();
  }

  /// Codes the rows, and writes the dictionary if the reader's copy lacks any of them.
  void encode(Vector vector, ArrowMessage message) {
    if (entries.byteSize() > KEPT_BYTES) {
      entries.clear();
      Arrays.fill(slots, ABSENT);
      sourceIdentity = 0;
      sentEntries = ABSENT;
    }
    codes.reset((long) vector.size() * Integer.BYTES);
    Vector source = vector.dictionary();
    if (source == null) {
      for (int row = 0; row < vector.size(); row++) {
        codes.setInt(row, vector.isNull(row) ? 0 : codeOf(vector, row));
      }
    } else {
      translate(vector, source);
    }
    if (sentEntries != entries.size()) {
      sentEntries = entries.size();
      ArrowColumn.addHeader(entries, message);
      ArrowColumn.addPlainStrings(entries, message);
      message.writeDictionary(id, sentEntries);
    }
  }

  /// Adds the rows that were last given to [#encode].
  void addCodes(Vector vector, ArrowMessage message) {
    ArrowColumn.addHeader(vector, message);
    message.addBuffer(codes, (long) vector.size() * Integer.BYTES);
  }

  private void translate(Vector vector, Vector source) {
    if (source.identity() != sourceIdentity) {
      sourceIdentity = source.identity();
      codeOfSourceEntry = absent(source.size());
    }
    for (int row = 0; row < vector.size(); row++) {
      int code = 0;
      if (!vector.isNull(row)) {
        int entry = vector.values().getInt(row);
        code = codeOfSourceEntry[entry];
        if (code == ABSENT) {
          code = codeOf(source, entry);
          codeOfSourceEntry[entry] = code;
        }
      }
      codes.setInt(row, code);
    }
  }

  private int codeOf(Vector strings, int row) {
    int slot = slotOf(strings, row);
    if (slots[slot] != ABSENT) {
      return slots[slot];
    }
    int code = entries.size();
    slots[slot] = code;
    entries.appendBytes(strings.text(), strings.start(row), strings.end(row) - strings.start(row));
    if (entries.size() * 2 > slots.length) {
      slots = absent(slots.length * 4);
      for (int entry = 0; entry < entries.size(); entry++) {
        slots[slotOf(entries, entry)] = entry;
      }
    }
    return code;
  }

  /// The slot that holds this string's code, or the empty one where it belongs.
  private int slotOf(Vector strings, int row) {
    Buffer text = strings.text();
    int start = strings.start(row);
    int length = strings.end(row) - start;
    long hash = length;
    for (int done = 0; done < length; done += 8) {
      hash = (hash ^ Bytes.head(text, (long) start + done, length - done)) * MIXER;
      hash ^= hash >>> 32;
    }
    int mask = slots.length - 1;
    for (int slot = (int) ((hash * MIXER) >>> 32) & mask; ; slot = (slot + 1) & mask) {
      int code = slots[slot];
      if (code == ABSENT
          || (entries.end(code) - entries.start(code) == length
              && Bytes.equal(entries.bytes(), entries.start(code), text, start, length))) {
        return slot;
      }
    }
  }

  private static int[] absent(int length) {
    int[] array = new int[length];
    Arrays.fill(array, ABSENT);
    return array;
  }
}
