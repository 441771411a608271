package dev.isinglass.storage.csv;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.TableCatalog;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Files as loggers, old programs and people write them, of which no row may be lost.
class CsvFieldFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3,4.5,z",
        "Oslo,2020",
        "2024-01-02,rain,north",
        "Oslo,2000\nBergen,1500",
        "1,2000,1950\n2,1500,1400",
        "2000\n15",
        "1,2.5,missing\n2,3.5,4",
        "2024-01-01,bdl,3.5\n2024-01-02,0.4,3.6",
        "A,bdl,3.5\nB,0.4,3.6",
        "3.5,x\nbdl,y\n4,z",
        "007,x\nA12,y",
        "Oslo,NA\nBergen,3",
        "Oslo,\nBergen,3"
      })
  void aFirstRowOfDataIsNoHeader(String text) throws IOException {
    assertThat(show(text)).isEqualTo(show(text, "header", "false"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "land,2020,2021",
        "land,2010,2020\nNO,4889,5379",
        "land,1960,1961,1962\nNO,,2000,5",
        "land,2024-01-01,2024-01-02\nNO,1,2",
        "name,1,2\nAnn,yes,no",
        "time,0.5,10,20\n2024-01-02,4.5,4.4,4.3",
        "0,1,target\n5.1,3.5,0",
        ",name\n0,Ann",
        "name,city,\nAnn,Oslo,\nBob,Rome,5"
      })
  void aHeaderMayHoldValues(String text) throws IOException {
    assertThat(show(text)).isEqualTo(show(text, "header", "true"));
  }

  @Test
  void aDoubtfulFirstRowIsReported() throws IOException {
    assertThat(warnings("land,2020\nNO,5\n"))
        .singleElement()
        .asString()
        .contains("HEADER_GUESSED", "as a header");
    assertThat(warnings("A,bdl,3.5\nB,0.4,3.6\n")).singleElement().asString().contains("as data");
    assertThat(warnings("land,2020\nNO,5\n", "header", "true")).isEmpty();
    assertThat(warnings("a,b\n1,2\n")).isEmpty();
    assertThat(warnings("1,2\n3,4\n")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Alice,Oslo\nBob,Rome\nCarol,Mexico City\n",
        "cod\nherring\nsprat\n",
        "ST-01,NO\nST-02,SE\n",
        "status,open\nowner,closed\nreview,open\n",
        "Mexico City,Ana\n"
      })
  void warnsOfAHeaderOfWordsThatMayBeData(String text) throws IOException {
    assertThat(warnings(text))
        .singleElement()
        .asString()
        .contains("HEADER_GUESSED", "Line 1", "as a header", "header => false");
    assertThat(warnings(text, "header", "true")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Name,City\nAlice,Oslo\nBob,Rome\n",
        "fish,common name\ngadus,cod\n",
        "skip,havn\nFram,Oslo\nMaud,Bergen\n",
        "Vessel,Flag\nFram,NO\nVega,SE\n",
        "VESSEL,PORT\nFram,Oslo\n",
        "cruise,leg\nx12,first\nx13,second\n",
        "home_port,rig\noslo,schooner\n",
        "lon,lat,temp\n"
      })
  void takesAnOrdinaryHeaderOfWordsInSilence(String text) throws IOException {
    assertThat(warnings(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plot,yield\nA,(lost)\nB,4.5",
        "plot,yield\nA,m\nB,4.5",
        "plot,yield\nA,max\nB,4.5",
        "plot,yield\n,[withheld]\nB,4.5",
        "plot,yield\nA,(lost)",
        "plot,yield\nA,(lost)\nC,(D)\nB,4.5",
        "site,rain,snow\nS,M,M\nN,1,2",
        "city,zone,n\nLondon,UTC,(none)\nOslo,CET,1",
        "rain\nM\n4.5",
        "a,b\n-,-\n1,2"
      })
  void aFirstRecordIsNoRowOfUnits(String text) throws IOException {
    assertThat(Folders.rows(CsvFiles.read(folder, text))).hasSize((int) text.lines().count() - 1);
  }

  @Test
  void aRowThatCouldBeEitherIsRefused() {
    for (String row : List.of("A,(lost),(broken)", "A,m,kg")) {
      assertThatThrownBy(() -> show("plot,a,b\n" + row + "\nB,1,2\n"))
          .hasMessageContainingAll("line 2", "skip_after_header");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "code\tnote\n1\t\"Long lake\n2\tplain\n3\tpipe 12\"\n4\tend",
        "code,note\r\n1,\"Long lake\r\n2,pipe 12\"\r\n3,end",
        "ship,port,n\nRan,\",1\nHav,\",2\nSol,Oslo,3",
        "a\tb\n\"x\ty\nz\"\tw",
        "a;b\nx;\"y\nz;w\""
      })
  void strayQuotesSwallowNoRows(String text) throws IOException {
    int rows = (int) text.lines().count() - 1;
    assertThatThrownBy(() -> show(text)).hasMessageContainingAll("line 2", "quote => ''");
    assertThat(Folders.rows(CsvFiles.read(folder, text, "quote", ""))).hasSize(rows);
    assertThat(Folders.rows(CsvFiles.read(folder, text, "quote", "\""))).hasSizeLessThan(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,address\n1,\"Main St\nOslo,Norway\"\n2,x",
        "name,address\nAnn,\"Main St\nOslo, Norway\"\nBob,x",
        "id,address,n\n1,\"Main St\n5,Oslo\",7\n2,x,8"
      })
  void aCellOfSeveralLinesIsStillOne(String text) throws IOException {
    assertThat(Folders.rows(CsvFiles.read(folder, text))).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day,level\n1,3.5\n# swapped, new serial\n2,3.5",
        "day,level\n1,3.5\n#7,9.5\n2,3.5",
        "day,level\n1,3.5\n# swapped\n2,3.5",
        "site,level\nA,3.5\n#swapped,again\nB,3.5",
        "site,note\nA,x\n# swapped, again\nB,y",
        "# logger 7\nday,level\n# swapped, again\n1,3.5\n2,3.5",
        "level\n3.5\n# swapped\n4.5"
      })
  void aCommentAmongTheRowsIsNoRow(String text) throws IOException {
    assertThatThrownBy(() -> show(text, "null_padding", "true"))
        .hasMessageContainingAll("line 3", "comment => '#'");
    assertThat(Folders.rows(CsvFiles.read(folder, text, "comment", "#"))).hasSize(2);
    assertThat(Folders.rows(CsvFiles.read(folder, text, "comment", "", "null_padding", "true")))
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hex,name\n#FF0000,red\n#00FF00,green",
        "what,n\nlength,3\n# of ships,5",
        "x,n\n1,3\n#DIV/0!,5",
        "x\n1\n#N/A",
        "x,n\n1,3\n\"# 2\",5"
      })
  void dataMayStartWithAHash(String text) throws IOException {
    assertThat(Folders.rows(CsvFiles.read(folder, text))).hasSize(2);
  }

  @Test
  void numbersAndTimesKeepTheirTypes() throws IOException {
    assertThat(show("x\n004.5\n-012.25\n")).isEqualTo("[x DOUBLE] [[4.5], [-12.25]]");
    assertThat(show("x\n004.50\n110.25\n")).isEqualTo("[x DOUBLE] [[4.5], [110.25]]");
    assertThat(show("x\n004\n-012\n")).isEqualTo("[x BIGINT] [[4], [-12]]");
    assertThat(show("x\n1.5D+03\n2.d-1\n1D+02\n"))
        .isEqualTo("[x DOUBLE] [[1500.0], [0.2], [100.0]]");
    assertThat(show("t\n2024-12-31T24:00\n2016-12-31 23:59:60\n"))
        .isEqualTo("[t TIMESTAMP] [[2025-01-01T00:00], [2017-01-01T00:00]]");
    assertThat(show("t\n01:00\n24:00:00\n")).isEqualTo("[t TIME] [[01:00], [23:59:59.999999999]]");
    for (String codes :
        List.of("02134\n-1", "008.45\n250.1", "007\n1.5", "12D3", "2024-12-31 24:01")) {
      assertThat(show("x\n" + codes)).startsWith("[x VARCHAR]");
    }
  }

  @Test
  void aNumericMarkerMatchesByValue() throws IOException {
    assertThat(show("x\n3.5\n-999.0000\n-9.99e2\n-999.000\n-999.5\n", "nulls", "-999"))
        .endsWith("[[3.5], [null], [null], [null], [-999.5]]");
    assertThat(show("k;x\n1;3,5\n2;-999,000\n", "nulls", "-999")).endsWith("[[1, 3.5], [2, null]]");
    assertThat(show("x\n3\n-999\n", "nulls", "-999.0", "types", "x TINYINT"))
        .endsWith("[[3], [null]]");
    assertThat(show("x\n9.999\n1.5\n", "nulls", "9999")).endsWith("[[9.999], [1.5]]");
    assertThat(show("x\n9007199254740993\n", "nulls", "9007199254740992")).endsWith("993]]");
    assertThat(show("x\nword\n-999.0\n", "nulls", "-999")).endsWith("[[word], [-999.0]]");
  }

  @Test
  void columnsMayBeAlignedWithBlanks() throws IOException {
    String body =
        "  year \t site   co2  \r\n\r\n  1990  \"Mauna  \"\"Loa\"\"\" 353.5\r\n12 5\" NA ";
    for (String above : List.of("", "# monthly means of the year\n")) {
      assertThat(show(above + body, "delimiter", "\\s+"))
          .isEqualTo(
              "[year BIGINT, site VARCHAR, co2 DOUBLE] [[1990, Mauna  \"Loa\", 353.5], [12, 5\", null]]");
    }
    assertThat(show("a b\n1 2\n  # an \"odd quote\n3   4\n", "sep", "\\s+", "comment", "#"))
        .endsWith("[[1, 2], [3, 4]]");
    assertThat(show("# made by a logger\n 1  2\n 3  4\n", "sep", "\\s+"))
        .endsWith("[[1, 2], [3, 4]]");
    assertThatThrownBy(() -> show("a b c\n1 2 3\n4   6\n", "sep", "\\s+"))
        .hasMessageContaining("line 3 has 2 cells");
    Table blocks = CsvFiles.read(folder, "a b\n" + "  1   2 \n".repeat(40_000), "sep", "\\s+");
    assertThat(Folders.rows(blocks)).hasSize(40_000).containsOnly(List.of(1L, 2L));
  }

  @Test
  void zstandardIsReadAndItsDamageIsNot() throws IOException {
    byte[] packed = Zstd.compress(("a,b\n" + "1,2\n".repeat(70_000)).getBytes(UTF_8));
    Files.write(Files.createDirectory(folder.resolve("z")).resolve("1.csv.zst"), packed);
    assertThat(Folders.rows(Folders.table(folder, "z")))
        .hasSize(70_000)
        .containsOnly(List.of(1L, 2L));
    assertThatThrownBy(() -> CsvFiles.read(folder, Arrays.copyOf(packed, packed.length - 2)))
        .hasMessageContaining("cut short");
  }

  @Test
  void aGuessedEncodingIsNamed() throws IOException {
    byte[] latin2 = "miasto\nBiałystok\n".getBytes(Charset.forName("ISO-8859-2"));
    assertThat(CsvFiles.read(folder, latin2).warnings())
        .singleElement()
        .asString()
        .contains("ENCODING_GUESSED", "t.csv", "windows-1252");
    assertThat(CsvFiles.read(folder, "a\n1\n".getBytes(UTF_16LE)).warnings())
        .singleElement()
        .asString()
        .contains("UTF-16LE");
    assertThat(CsvFiles.read(folder, latin2, "encoding", "iso-8859-2").warnings()).isEmpty();
    assertThat(CsvFiles.read(folder, "\uFEFFa\n1\n".getBytes(UTF_16LE)).warnings()).isEmpty();
    assertThat(warnings("miasto\nŁódź\n")).isEmpty();
  }

  @Test
  void unitsThatDifferAreReportedAlsoAfterARestart(@TempDir Path state) throws IOException {
    Path casts = Files.createDirectory(folder.resolve("casts"));
    List<String> units = List.of("m,degC", "(m),degC", "ft,degC");
    for (int index = 0; index < units.size(); index++) {
      Path file =
          Files.writeString(casts.resolve(index + ".csv"), "z,t\n" + units.get(index) + "\n1,2\n");
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    for (int start = 0; start < 2; start++) {
      TableCatalog catalog =
          new TableCatalog(folder, CatalogSettings.DEFAULT.withStateFolder(state));
      assertThat(catalog.snapshot(false).find("casts").orElseThrow().warnings())
          .hasSize(4)
          .last()
          .asString()
          .contains(
              "UNITS_DIFFER", "Column z is in 'm' in casts/0.csv, but in 'ft' in casts/2.csv");
    }
  }

  private List<Warning> warnings(String text, String... options) throws IOException {
    return CsvFiles.read(folder, text, options).warnings();
  }

  private String show(String text, String... options) throws IOException {
    return CsvFiles.show(CsvFiles.read(folder, text, options));
  }
}
