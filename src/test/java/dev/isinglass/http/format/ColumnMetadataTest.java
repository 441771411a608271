package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.array.table.ArrayFixtures;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Units and GeoParquet's metadata, from the files of every format to the results that carry them.
class ColumnMetadataTest {
  private static final TestEngine ENGINE = new TestEngine();

  @BeforeAll
  static void unpack() throws IOException {
    ArrayFixtures.unpack(ENGINE.data());
    Files.writeString(
        ENGINE.data().resolve("logger.csv"), "depth,temp\n[m],[degC]\n1,2.5\n2,3.5\n");
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static List<Map<String, String>> metadata(String sql) {
    List<Map<String, String>> described = new ArrayList<>();
    ENGINE
        .engine()
        .submit(QueryRequest.of(sql, QueryOptions.DEFAULT))
        .run(
            new ResultSink() {
              @Override
              public void describe(List<Map<String, String>> metadata) {
                described.addAll(metadata);
              }

              @Override
              public void write(Batch batch) {}
            });
    return described;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT TEMP AS t, TEMP + 1, JULD, LATITUDE FROM floats ORDER BY 1 LIMIT 2 | degree_Celsius - - degree_north
          SELECT sst FROM xarray2 | K
          SELECT temp FROM logger | degC
          SELECT depth FROM sites | m
          SELECT depth FROM sites_arrow | m
          SELECT l.temp, s.depth, rank() OVER (ORDER BY s.depth) FROM logger l JOIN sites s ON l.depth = s.depth | degC m -
          SELECT depth FROM sites WHERE depth IN (SELECT depth FROM logger) | m
          SELECT depth, count(*) FROM sites GROUP BY depth | m -
          SELECT depth, grouping(depth), count(*) FROM sites GROUP BY ROLLUP (depth) | m - -
          SELECT TEMP, LATITUDE, median(TEMP) FROM kelvin GROUP BY CUBE (TEMP, LATITUDE) | K degree_north -
          SELECT CASE WHEN depth > 1 THEN depth ELSE 0 END FROM sites | -
          SELECT TEMP, LATITUDE FROM floats UNION SELECT TEMP, LATITUDE FROM kelvin | - degree_north
          SELECT TEMP, LATITUDE FROM read_netcdf(['floats', 'kelvin.nc']) | - degree_north
          WITH w AS (SELECT depth, random() r FROM sites) SELECT a.depth, b.r FROM w a, w b | m -
          """)
  void unitsStayWhereValuesAreUnchanged(String sql, String units) {
    assertThat(metadata(sql))
        .map(column -> column.getOrDefault("units", "-"))
        .containsExactly(units.split(" "));
  }

  @Test
  void theCatalogShowsThemAndWarnsWhereFilesOfAnyFormatDiffer() throws IOException {
    Path folder = Files.createDirectory(ENGINE.data().resolve("mixed"));
    Files.copy(ENGINE.data().resolve("sites.parquet"), folder.resolve("a.parquet"));
    Files.writeString(folder.resolve("b.csv"), "depth,temp\n[ft],[degC]\n1,2.5\n2,3.5\n");

    assertThat(ENGINE.engine().catalog().describe("mixed").orElseThrow().metadata())
        .contains(Map.of("long_name", "Depth"), Map.of("units", "degC"));
    assertThat(ENGINE.query("SELECT depth FROM mixed").report().warnings())
        .extracting(Warning::code)
        .contains(Warning.Code.UNITS_DIFFER);
  }

  @Test
  void jsonStatesThemBesideEachColumn() throws IOException {
    String sql = "SELECT depth, 1 AS one FROM sites";
    byte[] json =
        Encoded.by(
            Format.JSON,
            EncoderOptions.DEFAULT,
            (encoder, _) -> {
              encoder.describe(metadata(sql));
              encoder.start(ENGINE.query(sql).schema());
            });
    assertThat(json)
        .asString(StandardCharsets.UTF_8)
        .contains(
            "\"units\":\"m\",\"long_name\":\"Depth\"},{\"name\":\"one\",\"type\":\"INTEGER\"}");
  }

  @ParameterizedTest
  @EnumSource(names = {"ARROW", "PARQUET"})
  void aSavedResultHasTheSameMetadata(Format format) throws IOException {
    String sql = "SELECT INTERVAL '1' DAY AS wait, depth, geometry AS place FROM sites";
    List<Map<String, String>> before = metadata(sql);
    byte[] saved =
        Encoded.by(
            format,
            EncoderOptions.DEFAULT,
            (encoder, _) -> {
              encoder.describe(before);
              encoder.start(ENGINE.query(sql).schema());
              encoder.endRows();
              encoder.finish(() -> Encoded.REPORT);
            });
    String name = "saved_" + format.name().toLowerCase(Locale.ROOT);
    Files.write(ENGINE.data().resolve(name + "." + format.name()), saved);

    assertThat(before.get(1)).isEqualTo(Map.of("units", "m", "long_name", "Depth"));
    assertThat(before.get(2).get("geo")).contains("WKB", "EPSG").doesNotContain("bbox");
    assertThat(metadata("SELECT wait, depth, place FROM " + name)).isEqualTo(before);
  }
}
