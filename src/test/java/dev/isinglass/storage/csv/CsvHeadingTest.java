package dev.isinglass.storage.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.report.SkippedFile;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.TableCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Rows of units, and headers that come again.
class CsvHeadingTest {
  private static final String HEADER = "ship,time,lat,salt\n";
  private static final String UNITS = ",UTC,degrees_north,1e-3\n";
  private static final String FIRST = "Ran,2024-01-02T03:00:00Z,60.5,35\n";
  private static final String SECOND = "Hav,2024-01-03T03:00:00Z,NaN,34\n";
  private static final String BODY = FIRST + SECOND;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        UNITS,
        ",UTC,furlongs,pinches\n",
        ",,\u00b0N,PSU\n",
        "-,yyyy-mm-dd hh:mm,deg,g/kg\n",
        "[],[local],[ddmm.m],[psu]\n",
        ",(local),(north),(salt)\n",
        ",seconds since 1970-01-01,m s-1,UMOL/KG\n",
        ",,mg m^-3,1\n",
        ",,-,-\n",
        "----,----,---,----\n"
      })
  void unitsAreLeftOutAndReported(String units) throws IOException {
    assertClean(HEADER + units + BODY, "t.csv:2");
  }

  @Test
  void unitsAreFoundUnderTitlesAndInSeveralRows() throws IOException {
    assertClean("Cruise 12\n\n" + HEADER + UNITS + BODY, "t.csv:1-2", "t.csv:4");
    assertClean(
        "TOA5,St,CR1000,1,os,p\n" + HEADER + ",TS,deg,psu\n,,Smp,Avg\n" + BODY,
        "t.csv:1",
        "t.csv:3",
        "t.csv:4");
    assertThat(show("#YY,WSPD\n#yr,m/s\n2024,5.5\n"))
        .isEqualTo("[#YY BIGINT, WSPD DOUBLE] [[2024, 5.5]]");
    assertThat(show("p,t\nDBAR,ITS-90\n2,4.5\nEND_DATA\n", "skip_footer", "1"))
        .isEqualTo("[p BIGINT, t DOUBLE] [[2, 4.5]]");
    assertThat(show(HEADER + UNITS)).endsWith("salt NULL] []");
  }

  @Test
  void dataThatOnlyResemblesUnitsIsKept() throws IOException {
    assertThat(show("item,size\nshirt,m\nshoe,42\n")).endsWith("[[shirt, m], [shoe, 42]]");
    assertThat(show("id,a,b\nx,bdl,bdl\ny,1,2\n")).endsWith("[[x, bdl, bdl], [y, 1, 2]]");
    assertThat(show("id,a,b\n7,m,kg\n8,1,2\n")).endsWith("[[7, m, kg], [8, 1, 2]]");
    assertThat(show("zone,hours\nUTC,1\nCET,2\n")).endsWith("[[UTC, 1], [CET, 2]]");
    assertThat(show("zone,n\nUTC,many\nCET,2\n")).endsWith("[[UTC, many], [CET, 2]]");
    assertThat(show("from,to\nkm,m\nyard,inch\n")).endsWith("[[km, m], [yard, inch]]");
    assertThat(show("a,b\n-,-\n1,-\n")).endsWith("[[null, null], [1, null]]");
    assertThat(show("a,b\nm,s\n")).endsWith("[[m, s]]");
    assertThat(show("station,chl\n1,NS\n2,0.4\n")).endsWith("[[1, NS], [2, 0.4]]");
    assertThat(show("id,v\n1,(blank)\n2,5\n")).endsWith("[[1, (blank)], [2, 5]]");
    assertThat(show("id,name,a,b\n1,Ann,[none],[none]\n2,Bob,1,2\n"))
        .endsWith("[[1, Ann, [none], [none]], [2, Bob, 1, 2]]");
    assertThat(show("city,zone\nLondon,UTC\n")).endsWith("[[London, UTC]]");
    assertThat(show("variable,units\nlatitude,degrees_north\nlongitude,degrees_east\n"))
        .endsWith("[[latitude, degrees_north], [longitude, degrees_east]]");
    assertThat(show("m,1\nkg,1\n")).endsWith("[[m, 1], [kg, 1]]");
  }

  @Test
  void theOptionSettlesWhatIsInDoubt() throws IOException {
    String text = "catch,price\ncrates,kroner\n1,2\n";
    assertThatThrownBy(() -> show(text))
        .hasMessageContainingAll("t.csv", "line 2", "skip_after_header => 1");
    assertThat(show(text, "skip_after_header", "1")).endsWith("[[1, 2]]");
    assertThat(show(text, "skip_after_header", "0")).endsWith("[[crates, kroner], [1, 2]]");
    assertThat(show(HEADER + UNITS + BODY, "skip_after_header", "0")).contains("degrees_north");
  }

  @Test
  void filesJoinedEndToEndReadAsOne() throws IOException {
    assertClean(HEADER + FIRST + "\uFEFF" + HEADER + SECOND + HEADER, "t.csv:3");
    assertClean(HEADER + UNITS + FIRST + HEADER + UNITS + SECOND, "t.csv:2", "t.csv:4");
    assertThat(show("a\n1\na\n2\n3\n", "max_rows", "2")).endsWith("[[1], [2]]");
    assertThat(show("a\n1\na\n2\n3\n", "skip_footer", "1")).endsWith("[[1], [2]]");
    assertThat(show("en,de\nx,y\nen,de\n")).endsWith("[[x, y], [en, de]]");
  }

  @Test
  void whatIsLeftOutStaysSoInEveryBlockAndAfterARestart(@TempDir Path state) throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "a,b\nm,kg\n1,2\n".repeat(40_000));
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    for (int start = 0; start < 2; start++) {
      TableCatalog catalog =
          new TableCatalog(folder, CatalogSettings.DEFAULT.withStateFolder(state));
      Table table = catalog.snapshot(false).find("t").orElseThrow();

      assertThat(Folders.rowGroups(table)).hasSize(2);
      assertThat(Folders.rows(table)).hasSize(40_000).containsOnly(List.of(1L, 2L));
      assertThat(table.skipped().getLast().reason()).endsWith(": 79998");
    }
  }

  private void assertClean(String text, String... leftOut) throws IOException {
    String clean = show(HEADER + BODY);
    Table table = CsvFiles.read(folder, text);
    assertThat(CsvFiles.show(table)).isEqualTo(clean).contains("lat DOUBLE, salt BIGINT");
    assertThat(table.skipped()).extracting(SkippedFile::path).containsExactly(leftOut);
  }

  private String show(String text, String... options) throws IOException {
    return CsvFiles.show(CsvFiles.read(folder, text, options));
  }
}
