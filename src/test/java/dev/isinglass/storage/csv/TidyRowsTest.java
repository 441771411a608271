package dev.isinglass.storage.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.storage.file.MalformedFileException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/// Rows that are cut in place are those that FastCSV alone would give, wherever it takes over.
class TidyRowsTest {
  private static final List<String> TIDY =
      List.of(
          "",
          "",
          "1",
          " 2.5 ",
          "Ålesund harbour",
          "a\tb",
          "\"\"",
          "\"a,b;\"",
          "\"\"\"x\"\"y\"",
          "#");
  private static final List<String> UNTIDY =
      List.of("a\"b", " \"a\"", "\"a\"b", "\"a\nb\"", "\"a\r\nb\"", "a\rb", "\"", "\u0001", "\\\"");
  private static final List<Map<String, String>> OPTIONS =
      List.of(Map.of(), Map.of("quote", ""), Map.of("comment", "#"), Map.of("trim", "false"));

  private final SplittableRandom random = new SplittableRandom(5);

  @Test
  void randomTexts() {
    for (int round = 0; round < 1500; round++) {
      Dialect dialect =
          new Dialect(oneOf(List.of(",", ";", "\t")), false, CsvOptions.parse(oneOf(OPTIONS)));
      // Some are longer than the reader's buffer.
      int lines = round % 300 == 0 ? 8000 : random.nextInt(6);
      StringBuilder text = new StringBuilder();
      for (int line = 0; line < lines; line++) {
        for (int cells = random.nextInt(5); cells > 0; cells--) {
          text.append(oneOf(random.nextInt(4 * lines) == 0 ? UNTIDY : TIDY));
          text.append(cells > 1 ? dialect.delimiter() : "");
        }
        text.append(oneOf(line < lines - 1 ? List.of("\n", "\r\n") : List.of("\n", "\r", "")));
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      TidyRows tidy = TidyRows.of(dialect);
      assertThat(tidy).isNotNull();
      assertThat(read(bytes, dialect, tidy)).as("%s", text).isEqualTo(read(bytes, dialect, null));
    }
  }

  private static List<String> read(byte[] bytes, Dialect dialect, TidyRows tidy) {
    Rows rows = new Rows(new ByteArrayInputStream(bytes), bytes.length, 7, dialect, tidy);
    List<String> seen = new ArrayList<>();
    try {
      while (rows.next()) {
        StringBuilder row = new StringBuilder(rows.line() + " at " + rows.start());
        for (int column = 0; column < rows.width(); column++) {
          row.append(rows.cell(column).quoted ? "|quoted " : "|").append(rows.cell(column));
        }
        seen.add(row.append(rows.needsPadding()).toString());
      }
    } catch (MalformedFileException failure) {
      seen.add(failure.getMessage());
    }
    return seen;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
