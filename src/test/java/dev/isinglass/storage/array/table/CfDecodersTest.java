package dev.isinglass.storage.array.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What attributes make of stored values, in files that are small enough to spell out.
class CfDecodersTest {
  private static final TestEngine ENGINE = new TestEngine();

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static List<String> values(String sql) {
    return ENGINE.query(sql).rows().stream().flatMap(List::stream).map(String::valueOf).toList();
  }

  /// An array of a Zarr store, over the dimension `n`.
  private static void writeArray(String store, String name, String attributes, long... values)
      throws IOException {
    Path array = Files.createDirectories(ENGINE.data().resolve(store + ".zarr/" + name));
    Files.writeString(array.resolveSibling(".zgroup"), "{\"zarr_format\": 2}");
    Files.writeString(
        array.resolve(".zarray"),
        """
        {"zarr_format": 2, "shape": [%d], "chunks": [%1$d], "dtype": ">i8", "fill_value": null}
        """
            .formatted(values.length));
    Files.writeString(
        array.resolve(".zattrs"), "{\"_ARRAY_DIMENSIONS\": [\"n\"], " + attributes + "}");
    ByteBuffer chunk = ByteBuffer.allocate(Long.BYTES * values.length);
    chunk.asLongBuffer().put(values);
    Files.write(array.resolve("0"), chunk.array());
  }

  @ParameterizedTest
  @CsvSource({
    "coarse, hours since 2020-01-01, 2020-01-01T00:00, null",
    "fine, nanoseconds since 2020-01-01, 2020-01-01T00:00, null",
    "durations, hours, 0, null",
    "lengths, m, 0, -9223372036854775808"
  })
  void takesNumPysNotATimeAsNull(String store, String units, String first, String second)
      throws IOException {
    writeArray(store, "v", "\"units\": \"" + units + "\"", 0, Long.MIN_VALUE);

    assertThat(values("SELECT v FROM " + store)).containsExactly(first, second);
  }

  @Test
  void leavesAVariableItsNameWhenAPartOfADateWouldTakeIt() throws IOException {
    writeArray("model", "t", "\"units\": \"days since 2000-01-01\", \"calendar\": \"noleap\"", 365);
    writeArray("model", "t_year", "\"units\": \"1\"", 7);

    assertThat(values("SELECT t_year, t_year_1 FROM model")).containsExactly("7", "2001");
  }

  @ParameterizedTest
  @CsvSource({"true, 32769, 65535", "false, null, -1"})
  void keepsTheUnsignedValueThatHasTheBitsOfTheDefaultFill(
      String unsigned, String first, String second) throws IOException {
    ByteBuffer file = ByteBuffer.allocate(128).put(new byte[] {'C', 'D', 'F', 1}).putInt(0);
    // One dimension, no attributes of the file, and one variable with one attribute.
    text(file.putInt(10).putInt(1), "n").putInt(2).putLong(0);
    text(file.putInt(11).putInt(1), "v").putInt(1).putInt(0);
    text(text(file.putInt(12).putInt(1), "_Unsigned").putInt(2), unsigned);
    file.putInt(3).putInt(4).putInt(124).putShort(124, (short) -32767).putShort(126, (short) -1);
    Files.write(ENGINE.data().resolve("shorts_" + unsigned + ".nc"), file.array());

    assertThat(values("SELECT v FROM shorts_" + unsigned)).containsExactly(first, second);
  }

  private static ByteBuffer text(ByteBuffer header, String text) {
    return header
        .putInt(text.length())
        .put(text.getBytes(StandardCharsets.US_ASCII))
        .put(new byte[-text.length() & 3]);
  }
}
