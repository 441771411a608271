package dev.isinglass.storage.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvValuesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          1|-2|+3|NA|-|N/A                       => BIGINT [1, -2, 3, null, null, null]
          -9223372036854775808|0                 => BIGINT [-9223372036854775808, 0]
          1|9223372036854775808                  => DECIMAL(19, 0) [1, 9223372036854775808]
          0.5|12345678901234567                  => DECIMAL(18, 1) [0.5, 12345678901234567.0]
          123456789012345678901234567890123456789 => VARCHAR [123456789012345678901234567890123456789]
          1|007                                  => VARCHAR [1, 007]
          +4712345678                            => VARCHAR [+4712345678]
          192.168.100.200                        => VARCHAR [192.168.100.200]
          555 123 456                            => VARCHAR [555 123 456]
          1.234|.5|1e3|NaN|-inf                  => DOUBLE [1.234, 0.5, 1000.0, NaN, -Infinity]
          1.234                                  => DOUBLE [1.234]
          1e999                                  => VARCHAR [1e999]
          1,234|1,234,567|12,34,567              => BIGINT [1234, 1234567, 1234567]
          1,234|0,5                              => DOUBLE [1.234, 0.5]
          1.5|1,5                                => VARCHAR [1.5, 1,5]
          1.5|(2.5)|3.5-|−4|１．５                => DOUBLE [1.5, -2.5, -3.5, -4.0, 1.5]
          (1)|(2)                                => VARCHAR [(1), (2)]
          TRUE|false|NA                          => BOOLEAN [true, false, null]
          NO|NA                                  => VARCHAR [NO, NA]
          2024-03-04|2024/3/4|4 Mar 2024         => DATE [2024-03-04, 2024-03-04, 2024-03-04]
          March 4th, 2024|04-MAR-24              => DATE [2024-03-04, 2024-03-04]
          03/04/2024|13/04/2024                  => DATE [2024-04-03, 2024-04-13]
          03/04/24|4/13/99                       => DATE [2024-03-04, 1999-04-13]
          03.04.2024                             => DATE [2024-04-03]
          13/04/2024|04/13/2024                  => VARCHAR [13/04/2024, 04/13/2024]
          2023-02-29                             => VARCHAR [2023-02-29]
          1.2.10                                 => VARCHAR [1.2.10]
          2024-03-04|3/14/2024 12:05 AM          => TIMESTAMP [2024-03-04T00:00, 2024-03-14T00:05]
          1969-12-31T23:59:59.123456789          => TIMESTAMP(9) [1969-12-31T23:59:59.123456789]
          2024-03-04 01:00:00+02:00              => TIMESTAMP WITH TIME ZONE [2024-03-03T23:00:00Z]
          Mon, 04 Mar 2024 01:00:00 GMT          => TIMESTAMP WITH TIME ZONE [2024-03-04T01:00:00Z]
          9:05|11:59:59.5 pm                     => TIME [09:05, 23:59:59.500]
          25:00                                  => VARCHAR [25:00]
          NA|                                    => NULL [null, null]
          """)
  void aColumnGetsTheTypeThatHoldsAllItsCells(String cells, String expected) throws IOException {
    assertThat(column(cells)).isEqualTo(expected);
  }

  @Test
  void anAmbiguousFileNamesTheLineAndTheOption() throws IOException {
    assertThatThrownBy(() -> column("01/01/2024|03/04/2024"))
        .hasMessageContainingAll("t.csv", "column x", "'03/04/2024' on line 3", "date_format");
    assertThat(column("03/04/2024", "date_format", "MDY")).isEqualTo("DATE [2024-03-04]");
    assertThat(column("03/04/2024", "dateformat", "%d/%m/%Y")).isEqualTo("DATE [2024-04-03]");
    assertThat(column("20240304", "date_format", "YYYYMMDD")).isEqualTo("DATE [2024-03-04]");
    assertThatThrownBy(() -> column("5|1,234"))
        .hasMessageContainingAll("'1,234' on line 3", "decimal =>");
    assertThatThrownBy(() -> CsvFiles.read(folder, "a;b\n1.234;x\n"))
        .hasMessageContaining("decimal =>");
    assertThat(column("1,234", "decimal", ".")).isEqualTo("BIGINT [1234]");
    assertThat(column("1,234", "decimal", ",")).isEqualTo("DOUBLE [1.234]");
  }

  @Test
  void otherColumnsSettleAnAmbiguousOne() throws IOException {
    assertThat(CsvFiles.show(CsvFiles.read(folder, "a;b;c;d\n1.234;1,5;03/04/2024;13/04/2024\n")))
        .endsWith("[[1234, 1.5, 2024-04-03, 2024-04-13]]");
  }

  @Test
  void typesAndMarkersCanBeGiven() throws IOException {
    assertThat(column("007", "types", "X int")).isEqualTo("INTEGER [7]");
    assertThat(column("1.005|2", "types", "\"x\" DECIMAL(5, 2), id text"))
        .isEqualTo("DECIMAL(5, 2) [1.01, 2.00]");
    assertThat(column("0.1", "types", "x REAL")).isEqualTo("REAL [" + (double) 0.1f + "]");
    assertThat(column("y|0", "types", "x BOOLEAN")).isEqualTo("BOOLEAN [true, false]");
    assertThat(column("1.50|NA", "all_text", "true")).isEqualTo("VARCHAR [1.50, NA]");
    assertThat(column("1|-999", "nulls", "-999,?")).isEqualTo("BIGINT [1, null]");
    assertThatThrownBy(() -> column("1|128", "types", "x TINYINT"))
        .hasMessageContaining("'128' on line 3 is no TINYINT");
    assertThatThrownBy(() -> column("1", "types", "y DATE"))
        .hasMessageContaining("its columns are [id, x]");
  }

  @Test
  void doublesAreRoundedAsTheJdkRoundsThem() {
    Random random = new Random(1);
    NumberParser parser = new NumberParser();
    for (int trial = 0; trial < 20_000; trial++) {
      BigDecimal number =
          new BigDecimal(new BigInteger(1 + random.nextInt(70), random), random.nextInt(60) - 25);
      assertThat(parser.parse(CsvCell.of(number.toString()), Notation.DECIMAL_POINT)).isTrue();
      assertThat(parser.toDouble()).isEqualTo(Double.parseDouble(number.toString()));
    }
  }

  @Test
  void aFolderReadsAsItsFilesWouldInOne() throws IOException {
    Path parts = Files.createDirectory(folder.resolve("parts"));
    String header = "id,x,code,day\n";
    List<String> rows = List.of("1,1,1.50,2024-01-02", "2,NA,NA,", "3,0.5,NO,2024-01-02 03:04");
    for (int index = 0; index < rows.size(); index++) {
      Files.writeString(parts.resolve(index + ".csv"), header + rows.get(index));
    }
    Files.writeString(parts.resolve("empty.csv"), "");
    Files.writeString(parts.resolve("header.csv"), header);
    assertThat(CsvFiles.show(Folders.table(folder, "parts")))
        .isEqualTo(CsvFiles.show(CsvFiles.read(folder, header + String.join("\n", rows))))
        .contains("x DOUBLE, code VARCHAR, day TIMESTAMP", "[2, null, NA, null]");
  }

  private String column(String cells, String... options) throws IOException {
    Table table =
        CsvFiles.read(
            folder,
            Arrays.stream(cells.split("\\|", -1))
                .map(cell -> "0,\"" + cell + "\"\n")
                .collect(Collectors.joining("", "id,x\n", "")),
            options);
    StatisticsCheck.pagesChecked(table);
    return table.schema().type(1) + " " + Folders.rows(table).stream().map(List::getLast).toList();
  }
}
