package dev.isinglass.expr.function;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.util.HexFormat;
import java.util.stream.IntStream;

/// Appends a [RowKernel]'s results to a vector. Text is written in place: [#begin], the pieces, and
/// [#end].
public final class RowOutput {

  private static final int[] HEX_PAIRS =
      IntStream.range(0, 256)
          .map(
              unit -> HexFormat.of().toHighHexDigit(unit) | HexFormat.of().toLowHexDigit(unit) << 8)
          .toArray();

  private final Vector out;
  private final Buffer bytes;
  private int start;
  private int at;

  public RowOutput(Vector out) {
    this.out = out;
    this.bytes = out.bytes();
  }

  public void missing() {
    out.appendNull();
  }

  public void truth(boolean value) {
    out.values().setByte(out.extend(1), value ? 1 : 0);
  }

  /// Anything that is stored as an integer, and is known to fit.
  public void integer(long value) {
    if (out.layout() == Layout.INT32) {
      out.values().setInt(out.extend(1), (int) value);
    } else {
      out.values().setLong(out.extend(1), value);
    }
  }

  /// A DOUBLE.
  public void real(double value) {
    out.values().setDouble(out.extend(1), value);
  }

  public void boxed(Object value) {
    Values.append(out, value);
  }

  public RowOutput begin() {
    start = out.values().getInt(out.size());
    at = start;
    return this;
  }

  public void end() {
    out.appendUninitialised(at - start);
  }

  /// Gives the previous row's text again, if there is such a row and it is not NULL.
  public boolean repeat() {
    int last = out.size() - 1;
    if (last < 0 || out.isNull(last)) {
      return false;
    }
    begin().append(bytes, out.start(last), out.end(last)).end();
    return true;
  }

  /// The bytes of the text that was begun last.
  public int length() {
    return at - start;
  }

  /// Overwrites two bytes of that text with a number below 100.
  public void setTwoDigits(int place, int value) {
    bytes.setByte((long) start + place, '0' + value / 10);
    bytes.setByte(start + place + 1L, '0' + value % 10);
  }

  public RowOutput append(Buffer source, int from, int to) {
    Bytes.copy(source, from, room(to - from), at, to - from);
    at += to - from;
    return this;
  }

  public RowOutput append(RowCursor args, int index) {
    return append(args.bytes(index), args.start(index), args.end(index));
  }

  public RowOutput append(byte[] source) {
    room(source.length);
    if (source.length == 1) {
      bytes.setByte(at, source[0]);
    } else {
      bytes.copyFrom(source, 0, at, source.length);
    }
    at += source.length;
    return this;
  }

  /// Takes only ASCII.
  public RowOutput append(char character) {
    room(1).setByte(at++, character);
    return this;
  }

  /// Takes only ASCII.
  public RowOutput append(CharSequence text) {
    room(text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes.setByte(at++, text.charAt(i));
    }
    return this;
  }

  public RowOutput hexadecimal(byte[] source) {
    room(2 * source.length);
    for (byte value : source) {
      bytes.setIntAt(at, HEX_PAIRS[value & 0xFF]);
      at += 2;
    }
    return this;
  }

  /// A minus if there is one, then the digits, with zeros before them to make at least `width`.
  public RowOutput digits(long value, int width) {
    at = Numerals.write(value, width, room(Numerals.LONGEST + width), at);
    return this;
  }

  /// Call while a text grows without a bound of its own. It may be as long as `given` bytes, or as
  /// [HeapUse] lets any function make it.
  public void checkLength(int given) {
    // A character has at most four bytes; counting them waits for the end.
    if (at - start > given) {
      HeapUse.checkLength((at - start) / 4.0);
    }
  }

  /// [#end], after the exact form of [#checkLength].
  public void endWithin(int given) {
    if (at - start > Math.max(given, HeapUse.MOST_CHARACTERS)) {
      int characters = 0;
      for (int place = start; place < at; place++) {
        characters += (bytes.getByte(place) & 0xC0) == 0x80 ? 0 : 1;
      }
      HeapUse.checkLength(characters);
    }
    end();
  }

  private Buffer room(int length) {
    return (long) at + length + Buffer.PADDING <= Math.min(bytes.capacity(), Integer.MAX_VALUE)
        ? bytes
        : out.ensureBytes((long) at + length);
  }
}
