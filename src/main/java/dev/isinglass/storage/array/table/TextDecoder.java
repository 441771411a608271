package dev.isinglass.storage.array.table;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.RawValues;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.Utf8Validator;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// Makes UTF-8 of stored text, without its padding.
///
/// @param width the bytes of one cell, which for characters is the length of a string
/// @param missing the texts that are NULL; for characters, each stands for a string of only that
record TextDecoder(
    String variable, Element element, int width, List<String> missing, Charset encoding)
    implements ValueDecoder {

  @Override
  public DataType type() {
    return DataType.VARCHAR;
  }

  @Override
  public void append(RawValues raw, long from, int count, Vector target, Lanes lanes) {
    boolean variableLength = element.family() == Element.Family.STRING;
    Buffer text = variableLength ? raw.text() : raw.values();
    byte[][] marks = missing.stream().map(mark -> mark.getBytes(encoding)).toArray(byte[][]::new);
    boolean utf8 = encoding.equals(StandardCharsets.UTF_8);
    for (long cell = from; cell < from + count; cell++) {
      long start = variableLength ? raw.values().getInt(2 * cell) : cell * width;
      int length =
          variableLength ? raw.values().getInt(2 * cell + 1) : withoutNuls(text, start, width);
      if (isMissing(text, start, length, marks)) {
        target.appendNull();
        continue;
      }
      while (element.equals(Element.CHAR)
          && length > 0
          && (text.getByte(start + length - 1) & ~' ') == 0) {
        length--;
      }
      if (utf8 && Utf8Validator.isValid(text, start, start + length)) {
        target.appendBytes(text, start, length);
      } else {
        target.appendBytes(recode(text, start, length));
      }
    }
  }

  /// Fixed-length text ends at a NUL, as in C. Characters lose only those at their end.
  private int withoutNuls(Buffer text, long start, int size) {
    if (element.equals(Element.CHAR)) {
      int length = size;
      while (length > 0 && text.getByte(start + length - 1) == 0) {
        length--;
      }
      return length;
    }
    boolean wide = element.family() == Element.Family.UTF32;
    int length = 0;
    while (length < size
        && (wide ? text.getIntAt(start + length) : text.getByte(start + length)) != 0) {
      length += wide ? 4 : 1;
    }
    return length;
  }

  private boolean isMissing(Buffer text, long start, int length, byte[][] marks) {
    for (byte[] mark : marks) {
      boolean repeated = mark.length == 1 && element.equals(Element.CHAR);
      boolean equal = repeated || length == mark.length;
      for (int i = 0; equal && i < length; i++) {
        equal = text.getByte(start + i) == mark[repeated ? 0 : i];
      }
      if (equal) {
        return true;
      }
    }
    return false;
  }

  private byte[] recode(Buffer text, long start, int length) {
    try {
      ByteBuffer stored = text.segment().asSlice(start, length).asByteBuffer();
      return encoding.newDecoder().decode(stored).toString().getBytes(StandardCharsets.UTF_8);
    } catch (CharacterCodingException failure) {
      throw new MalformedFileException(
          "its variable %s holds text that is not %s; name its encoding, as in encoding => 'ISO-8859-1'"
              .formatted(variable, encoding),
          failure);
    }
  }
}
