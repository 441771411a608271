package dev.isinglass.storage.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest {
  private static final String HEADER = "name,depth,code\n";
  private static final String BODY = "Ægir,1.5,007\n\"Zoë, jr\",2020.25,012\n";
  private static final String CLEAN = HEADER + BODY;
  private static final String SHIPS =
      "[name VARCHAR, depth DOUBLE, code VARCHAR] [[Ægir, 1.5, 007], [Zoë, jr, 2020.25, 012]]";

  @TempDir Path folder;

  static Stream<String> savedForms() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN + "\u001A",
        HEADER + BODY.replace("\n", ",\n"),
        "name,depth,code,\n" + BODY,
        "sep=,\r\n" + CLEAN,
        "Cruise 12\n" + CLEAN,
        "Cruise 12, spring\n\n" + CLEAN,
        "Cruise 12, spring, 2024\n\n" + CLEAN,
        "Cruise 12,,\n,,\n" + CLEAN,
        "Ship:,Ran,\nDate:,2024-01-02,\n,,\n" + CLEAN,
        "# made by a logger\n# version 2, of 3\n" + CLEAN,
        ",Measured,\n" + CLEAN,
        "Ship,Measured,\n" + CLEAN,
        "name;depth;code\nÆgir;1,5;007\nZoë, jr;2.020,25;012\n",
        "sep=;\nname;depth;code\nÆgir;1,5;007\nZoë, jr;2\u00A0020,25;012\n",
        "name\tdepth\tcode\nÆgir\t1.5\t007\nZoë, jr\t2,020.25\t012\n",
        "name|depth|code\nÆgir|1.5|007\nZoë, jr|2'020.25|012\n",
        " name , depth , code\n Ægir , 1.5 , 007 \n \"Zoë, jr\" , 2020.25 , 012\n",
        "\"name\",\"depth\",\"code\"\n\"Ægir\",\"1,5\",\"007\"\n\"Zoë, jr\",\"2020,25\",\"012\"\n");
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileAsPeopleSaveItReadsAsTheCleanOne(String text) throws IOException {
    assertThat(show(text)).isEqualTo(SHIPS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTF-8",
        "UTF-16",
        "x-UTF-16LE-BOM",
        "UTF-16LE",
        "UTF-16BE",
        "X-UTF-32LE-BOM",
        "windows-1252"
      })
  void encodingsAreRecognisedGzippedOrNot(String encoding) throws IOException {
    byte[] bytes = CLEAN.getBytes(Charset.forName(encoding));
    assertThat(CsvFiles.show(CsvFiles.read(folder, bytes))).isEqualTo(SHIPS);
    assertThat(CsvFiles.show(CsvFiles.read(folder, CsvFiles.gzip(bytes)))).isEqualTo(SHIPS);
  }

  @Test
  void anotherEncodingCanBeNamed() throws IOException {
    byte[] bytes = "名前\n表\n".getBytes(Charset.forName("Shift_JIS"));
    assertThat(CsvFiles.show(CsvFiles.read(folder, bytes, "encoding", "shift_jis")))
        .isEqualTo("[名前 VARCHAR] [[表]]");
  }

  @Test
  void quotesKeepWhatIsInThem() throws IOException {
    assertThat(
            Folders.rows(
                CsvFiles.read(folder, "a\n\" x\r\ny \"\n\"p\rq\"\n\"\"\"\"\n5\" nail\n\"\"\n")))
        .extracting(List::getFirst)
        .containsExactly(" x\r\ny ", "p\nq", "\"", "5\" nail", null);
  }

  @Test
  void headersAreToldFromData() throws IOException {
    assertThat(show("1,x\n2,y\n")).isEqualTo("[column0 BIGINT, column1 VARCHAR] [[1, x], [2, y]]");
    assertThat(show("land,2020\nNO,5\n")).isEqualTo("[land VARCHAR, 2020 BIGINT] [[NO, 5]]");
    assertThat(show(",a,a\n0,1,2\n"))
        .isEqualTo("[column0 BIGINT, a BIGINT, a_1 BIGINT] [[0, 1, 2]]");
    assertThat(show("a,\n1,2\n")).isEqualTo("[a BIGINT, column1 BIGINT] [[1, 2]]");
    assertThat(show("a,b\nx,\ny,z\n")).isEqualTo("[a VARCHAR, b VARCHAR] [[x, null], [y, z]]");
    assertThat(show("a,b\n\nx,y\n\nz,1\nw,2\n")).endsWith("[[x, y], [z, 1], [w, 2]]");
    assertThat(show("a\nx\n\ny\n1\n2\n")).isEqualTo("[a VARCHAR] [[x], [y], [1], [2]]");
    assertThat(show("wert\n1,5\n2\n3,25\n")).isEqualTo("[wert DOUBLE] [[1.5], [2.0], [3.25]]");
    assertThat(show("tag\nx\na;b\ny\nz\n")).isEqualTo("[tag VARCHAR] [[x], [a;b], [y], [z]]");
    assertThat(show("a,b,\nx,y,moved\np,q,2\n")).endsWith("[[x, y, moved], [p, q, 2]]");
    assertThat(show("a,b\n")).isEqualTo("[a NULL, b NULL] []");
    assertThat(show("")).isEqualTo("[] []");
  }

  @Test
  void optionsOverrideWhatIsFound() throws IOException {
    assertThat(show("a,b\n", "header", "false", "names", "x"))
        .isEqualTo("[x VARCHAR, column1 VARCHAR] [[a, b]]");
    assertThat(show("1,2\n3,4\n", "header", "true")).isEqualTo("[1 BIGINT, 2 BIGINT] [[3, 4]]");
    assertThat(show("x,y\r\na,b\r\n1,2\r\n", "skip", "1"))
        .isEqualTo("[a BIGINT, b BIGINT] [[1, 2]]");
    assertThat(show("a¦b\n1¦x,y\n", "sep", "¦")).endsWith("[[1, x,y]]");
    assertThat(show("a,b\n1\n", "null_padding", "true")).endsWith("[[1, null]]");
    assertThat(show("a,b\n1,2\n,\n\n", "keep_blank_rows", "true"))
        .endsWith("[[1, 2], [null, null]]");
    assertThat(show("a,b\n1,2\n#x\n3,4\n5,6\n", "comment", "#", "max_rows", "2"))
        .endsWith("[[1, 2], [3, 4]]");
    assertThat(show("a,b\nm,kg\n1,2\n1 row\n", "skip_after_header", "1", "skip_footer", "1"))
        .isEqualTo("[a BIGINT, b BIGINT] [[1, 2]]");
    assertThat(show("a,b\n\"x\\\"y\",1\n", "escape", "\\")).endsWith("[[x\"y, 1]]");
    assertThat(show("a\tb\n\"x\" y\t1\n", "quote", "")).endsWith("[[\"x\" y, 1]]");
    assertThat(show("a,b\n x ,\"\"\n", "trim", "false", "quoted_nulls", "false"))
        .endsWith("[[ x , ]]");
    assertThat(show("a,b\nx,1\ny,2\nTotal,3\n", "skip_footer", "0")).endsWith("[Total, 3]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void theBlankLinesOfOneColumnCanBeKept(String end) throws IOException {
    assertThat(show("v\n\n1\n\n \n3\n\n".replace("\n", end), "keep_blank_rows", "true"))
        .isEqualTo("[v BIGINT] [[null], [1], [null], [null], [3], [null]]");
    assertThat(show("v\nx\n\ny\n".replace("\n", end), "keep_blank_rows", "true"))
        .isEqualTo("[v VARCHAR] [[x], [null], [y]]");
  }

  @Test
  void keptBlankLinesMayStartABlock() throws IOException {
    Table table =
        CsvFiles.read(folder, "v\n1\n" + "\n".repeat(70_000) + "2\n", "keep_blank_rows", "true");
    assertThat(Folders.rows(table)).hasSize(70_002).startsWith(List.of(1L)).endsWith(List.of(2L));
  }

  @Test
  void emptyRowsThatCouldBeNullsAreReported() throws IOException {
    for (String text : List.of("a,b\n1,x\n,\n\n,\n3,z\n", "v\n1\n\n\n3\n")) {
      Table table = CsvFiles.read(folder, text);
      assertThat(Folders.rows(table)).hasSize(2);
      assertThat(table.skipped()).hasSize(1);
      assertThat(table.skipped().getFirst().path()).endsWith(":3");
      assertThat(table.skipped().getFirst().reason()).contains("keep_blank_rows").endsWith(": 2");
    }
    assertThat(CsvFiles.read(folder, "a,b\n1,x\n\n3,z\n\n").skipped()).isEmpty();
    assertThat(CsvFiles.read(folder, "v\n1\n3\n").skipped()).isEmpty();
    assertThat(CsvFiles.read(folder, "v\n1\n\n3\n", "keep_blank_rows", "true").skipped()).isEmpty();
  }

  @Test
  void damageIsNamedWithItsLine() {
    assertBadFile("a,b\n1,2\n\"x\ny\",3\n4\n", "line 5 has 1 cell, but line 1 has 2");
    assertBadFile("a,b\n1,2,3\n4,5,6\n", "line 2 has 3 cells");
    assertBadFile("a,b\nx,y,z\np,q,r\n", "line 2 has 3 cells");
    assertBadFile("a,b,c\n1,2\n3,4\n", "line 2 has 2 cells");
    assertBadFile("a,b\n1,2\n3,\"x\n4,y\n", "line 3 opens a quote");
    assertBadFile("a,b\n1,\"x\"y\n", "line 2 has a quote");
    assertBadFile("a,b\n1,2\n3,\0\0\0\n", "line 3 has zero bytes");
    assertBadFile("a,b\nx,1\ny,2\nTotal,3\n", "skip_footer => 1");
  }

  @Test
  void damagedEncodingsAreRefused() throws IOException {
    byte[] mixed = (CLEAN + "x,1,2\n").getBytes(StandardCharsets.UTF_8);
    mixed[mixed.length - 6] = (byte) 0xE9;
    assertThatThrownBy(() -> CsvFiles.read(folder, mixed))
        .hasMessageContainingAll("line 4", "encoding =>");
    byte[] zipped = CsvFiles.gzip(CLEAN.getBytes(StandardCharsets.UTF_8));
    assertThatThrownBy(() -> CsvFiles.read(folder, Arrays.copyOf(zipped, zipped.length - 4)))
        .hasMessageContaining("cut short");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "colour=red",
        "skip=-1",
        "header=maybe",
        "encoding=elvish",
        "decimal=;",
        "date_format=YDM",
        "types=a BLOB",
        "types=a",
        "delimiter=\"",
        "quote=ab"
      })
  void badOptionsAreRefusedBeforeAnyFileIsRead(String option) {
    assertThatThrownBy(() -> show(CLEAN, option.split("=")))
        .isInstanceOfSatisfying(
            IsinglassException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.VALIDATION));
  }

  private String show(String text, String... options) throws IOException {
    return CsvFiles.show(CsvFiles.read(folder, text, options));
  }

  private void assertBadFile(String text, String reason) {
    assertThatThrownBy(() -> show(text))
        .hasMessageContainingAll("t.csv", reason)
        .isInstanceOfSatisfying(
            IsinglassException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.BAD_FILE));
  }
}
