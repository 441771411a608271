package dev.isinglass.storage.array.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.QueryReport;
import dev.isinglass.report.ScanReport;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.file.Requester;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.netcdf.NetCdfFormat;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// NetCDF files and Zarr stores as tables, through SQL.
class ArrayTablesTest {
  private static final TestEngine ENGINE = new TestEngine().withExamples();

  @BeforeAll
  static void unpack() {
    ArrayFixtures.unpack(ENGINE.data());
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static String text(QueryResult result) {
    return result.rows().stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .collect(Collectors.joining("; "));
  }

  private static ScanReport assertRows(String sql, String rows) {
    ScanReport scan = null;
    for (QueryOptions mode : TestEngine.MODES) {
      QueryResult result = ENGINE.query(sql, mode);
      assertThat(text(result)).as("%s with %s", sql, mode).isEqualTo(rows);
      scan = scan == null ? result.report().scans().getFirst() : scan;
    }
    return scan;
  }

  private static void assertFails(String sql, ErrorCode code, String detail) {
    assertThatThrownBy(() -> ENGINE.query(sql))
        .isInstanceOfSatisfying(
            IsinglassException.class, e -> assertThat(e.code()).as(e.detail()).isEqualTo(code))
        .hasMessageContaining(detail);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM kelvin WHERE N_LEVELS <> 1 | \
          0 0 6901 2020-01-01T12:00 0.0 10.0 1; 0 2 6901 2020-01-01T12:00 0.0 null null; \
          1 0 null null 1.0 45.0 4; 1 2 null null 1.0 6.0 1
          SELECT count(*), count(TEMP), sum(TEMP) FROM floats WHERE TEMP_QC = '1' | 12 12 92.0
          SELECT count(*) FROM 'floats/*.nc' | 24
          SELECT DISTINCT "TEMP.units", "TEMP.valid_max", ".title" FROM kelvin | K 40.0 Float at 0
          SELECT count(TEMP) FROM read_netcdf('kelvin.nc', valid_range => true) | 4
          SELECT max(TEMP), max(JULD) FROM read_netcdf('kelvin.nc', decode => false) | 99999.0 999999.0
          SELECT N_HISTORY, HISTORY_PRES, HISTORY_STEP FROM read_netcdf('floats/1.nc', \
          dimensions => ['N_PROF', 'N_HISTORY']) WHERE LATITUDE = 11 | 0 2 7; 1 4 8; 2 6 -127
          SELECT n, paint FROM read_netcdf('awkward.nc', group => '/a/b') | 10 2; 20 1
          SELECT latin FROM read_netcdf('awkward.nc', encoding => 'ISO-8859-1') | Bodø; Oslo
          SELECT sum(fine) FROM awkward | 3
          SELECT sum(fine) FROM outside | 3
          SELECT model, model_year, model_month, model_day, noleap_month, monthly FROM conventions \
          WHERE n_1 = 0 | 0.0 2000 1 1 1 0; 59.0 2000 2 30 3 1; 359.5 2000 12 30 1 2; -1.0 1999 12 30 12 3
          SELECT ancient, zoned FROM conventions WHERE n = 1 LIMIT 1 | 1948-01-01T00:30 2020-02-29T22:01
          SELECT casts, lat, z, oxygen FROM casts | \
          0 10.0 1 null; 0 10.0 2 null; 1 20.0 null 70; 2 30.0 3 80; 2 30.0 4 null; 2 30.0 5 null; null null 6 null
          SELECT z FROM casts WHERE lat IS NULL | 6
          SELECT lat, oxygen FROM read_netcdf('casts.nc', dimensions => ['oxygen_obs']) | 20.0 70; 30.0 80
          SELECT ship, depth FROM tracks | Bo 5; Ada 6; null 7; Bo 8
          SELECT code, profile, depth FROM levels | 200 0 5; 100 1 6; 100 1 7; 200 2 8
          SELECT count(*), count(*) FILTER (WHERE cast_id = "copy") FROM long_casts | 1500000 1500000
          SELECT count(*) FROM grid WHERE sst = 100 * date_diff('day', TIMESTAMP '2024-02-27', "time") \
          + floor((lat + 90) / 4) + floor((lon + 180) / 8) AND turned = floor((lat + 90) / 4) - floor((lon + 180) / 8) | 1036800
          SELECT count(sst), max("time"), max(name) FROM xarray2 | 184 2024-03-01T00:00 d
          SELECT count(sst), max("time"), max(name) FROM read_zarr('xarray3*') | 184 2024-03-01T00:00 d
          SELECT count(sst), max(lat) FROM read_zarr('xarray3.zarr') WHERE "sst.units" = 'K' | 184 60.25
          SELECT type, dimensions, shape, units FROM netcdf_variables('kelvin.nc') WHERE name = 'TEMP' \
          | float32 [N_PROF, N_LEVELS] [2, 3] K
          SELECT problem FROM netcdf_variables('codecs2.zarr') WHERE problem IS NOT NULL | It uses the codec lzma
          SELECT count(*), min("value") FROM netcdf_attributes('floats') WHERE variable IS NULL | 4 Float at 0
          """)
  void answers(String sql, String rows) {
    assertRows(sql, rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT sum(HISTORY_PRES) FROM floats | VALIDATION | dimensions => ['N_HISTORY', 'N_PROF']
          SELECT compound FROM awkward | BAD_FILE | column compound has a compound type
          SELECT latin FROM awkward | BAD_FILE | encoding => 'ISO-8859-1'
          SELECT late FROM awkward | BAD_FILE | too large for a time
          SELECT linked FROM outside | BAD_FILE | is a link
          SELECT "external" FROM outside | BAD_FILE | lies in other files
          SELECT "virtual" FROM outside | BAD_FILE | is a virtual dataset
          SELECT lzf FROM "old" | BAD_FILE | LZF filter
          SELECT lzma FROM codecs2 | BAD_FILE | uses the codec lzma
          SELECT fine FROM circle | BAD_FILE | circle.nc: its group /a/back contains itself
          SELECT * FROM read_netcdf('awkward.nc', group => 'a') | BAD_FILE | /, /a/b
          SELECT * FROM read_netcdf('kelvin.nc', dimensions => ['depth']) | BAD_FILE | only [N_PROF, N_LEVELS, N_HISTORY]
          SELECT * FROM read_netcdf('kelvin.nc', decode => 'perhaps') | VALIDATION | true or false
          SELECT * FROM read_zarr('xarray2.zarr', groups => 'a') | VALIDATION | no option groups
          SELECT * FROM read_zarr('kelvin.nc') | BAD_FILE | not a Zarr store
          """)
  void refuses(String sql, ErrorCode code, String detail) {
    assertFails(sql, code, detail);
  }

  @Test
  void prunesFilesByInstanceVariablesAndAttributes() {
    assertThat(assertRows("SELECT count(*) FROM floats WHERE LATITUDE > 30", "3").files().read())
        .isOne();
    String byTitle = "SELECT count(*) FROM floats WHERE \".title\" = 'Float at 10'";
    assertThat(assertRows(byTitle, "6").files().read()).isOne();
    String byCast = "SELECT count(*) FROM long_casts WHERE cast_id = 400";
    assertThat(assertRows(byCast, "1000").rowGroups().read()).isOne();
  }

  @Test
  void prunesChunksByCoordinatesThroughAHookAndThenByWhatAScanLearned() {
    ScanReport circle =
        assertRows(
            "SELECT count(*) FROM grid WHERE geo_distance_km(lon, lat, -150, -60) < 40", "16");
    assertThat(circle.rows().read()).isLessThan(circle.rows().total() / 3);

    String coldest = "SELECT count(*) FROM grid WHERE sst < 1";
    assertRows(coldest, "128");
    assertThat(assertRows(coldest, "128").rowGroups().read()).isOne();
  }

  @Test
  void prunesChunksByAJoinOnTheirCoordinates() {
    ScanReport points =
        assertRows(
            "SELECT count(*) FROM grid JOIN (VALUES (10.25, 20.25), (10.75, 21.25)) p (y, x)"
                + " ON lat = y AND lon = x",
            "8");

    assertThat(points.rows().read()).isLessThan(points.rows().total() / 3);
  }

  @Test
  void sharesBoundsAmongNeighboursWhenBlocksAreVeryMany() throws IOException {
    Path array = Files.createDirectories(ENGINE.data().resolve("tall.zarr"));
    Files.writeString(
        array.resolve(".zarray"),
        """
        {"zarr_format": 2, "shape": [70001, 131072], "chunks": [1, 131072], "dtype": "|i1"}
        """);
    Files.writeString(array.resolve(".zattrs"), "{\"_ARRAY_DIMENSIONS\": [\"t\", \"x\"]}");

    QueryResult found = ENGINE.query("SELECT t FROM tall WHERE t IN (0, 777, 70000) AND x = 5");

    assertThat(text(found)).isEqualTo("0; 777; 70000");
    assertThat(found.report().scans().getFirst().rowGroups().read()).isEqualTo(5);
  }

  @Test
  void aChunkOfCoordinatesIsNotReadAgainForEachBlock() throws IOException {
    int blocks = 600_000;
    Path store = Files.createDirectory(ENGINE.data().resolve("ages.zarr"));
    Files.writeString(store.resolve(".zgroup"), "{\"zarr_format\": 2}");
    Path time = Files.createDirectory(store.resolve("t"));
    Path heat = Files.createDirectory(store.resolve("heat"));
    String array = "{\"zarr_format\": 2, \"shape\": [%s], \"chunks\": [%s], \"dtype\": \">i4\"%s}";
    Files.writeString(
        time.resolve(".zarray"),
        array.formatted(blocks, blocks, ", \"compressor\": {\"id\": \"zlib\"}"));
    Files.writeString(time.resolve(".zattrs"), "{\"_ARRAY_DIMENSIONS\": [\"t\"]}");
    Files.writeString(
        heat.resolve(".zarray"), array.formatted(blocks + ", 131072", "1, 131072", ""));
    Files.writeString(heat.resolve(".zattrs"), "{\"_ARRAY_DIMENSIONS\": [\"t\", \"x\"]}");
    ByteBuffer values = ByteBuffer.allocate(4 * blocks);
    IntStream.range(0, blocks).forEach(block -> values.putInt(-block));
    try (OutputStream out = new DeflaterOutputStream(Files.newOutputStream(time.resolve("0")))) {
      out.write(values.array());
    }

    // Block by block, this would inflate over a terabyte.
    QueryResult found =
        ENGINE.query("SELECT t FROM ages WHERE t IN (0, -524288, -599999) AND x = 5");

    assertThat(text(found)).isEqualTo("0; -524288; -599999");
    assertThat(found.report().scans().getFirst().rowGroups().read()).isLessThan(50);
  }

  @Test
  void aStoppedQueryStopsDescribing() {
    StoredFile file =
        (StoredFile) new LocalStore(ENGINE.data(), null).find("grid.nc").orElseThrow();
    Requester stopped =
        new Requester(
            () -> {
              throw new IsinglassException(ErrorCode.CANCELLED, "Stopped");
            });

    assertThatThrownBy(() -> stopped.call(() -> new NetCdfFormat().describe(file, Map.of())))
        .hasMessage("Stopped");
  }

  @Test
  void warnsOfFilesWhoseUnitsOrGridsDiffer() {
    QueryReport report =
        ENGINE
            .query("SELECT count(*) FROM read_netcdf(['floats/0.nc', 'kelvin.nc', 'tracks.nc'])")
            .report();

    assertThat(report.warnings())
        .extracting(Warning::code)
        .containsExactly(Warning.Code.UNITS_DIFFER, Warning.Code.GRIDS_DIFFER);
  }

  @Test
  void leavesATableOfRowsAsItIsWhenArraysLieBesideIt() throws IOException {
    Path folder = Files.createDirectory(ENGINE.data().resolve("converted"));
    Files.writeString(folder.resolve("a.csv"), "x\n1\n");
    Files.copy(ENGINE.data().resolve("kelvin.nc"), folder.resolve("a.nc"));
    Files.copy(ENGINE.data().resolve("kelvin.nc"), ENGINE.data().resolve("converted.nc"));

    assertRows("SELECT * FROM converted", "1");
    assertThat(ENGINE.query("SELECT * FROM converted").report().scans().getFirst().skippedFiles())
        .anyMatch(file -> file.reason().contains("read_netcdf"));
  }

  @Test
  void seesAChunkChangeWhileTheMetadataDoesNot() throws IOException {
    try (TestEngine own = new TestEngine()) {
      Path chunks = ArrayFixtures.unpack(own.data()).resolve("xarray2.zarr/sst");
      String sql = "SELECT count(*) FROM xarray2 WHERE sst IS NULL";
      assertThat(text(own.query(sql))).isEqualTo("8");

      Files.delete(chunks.resolve("1.0.0"));
      assertThat(text(own.query(sql))).isEqualTo("48");

      Files.createSymbolicLink(chunks.resolve("1.0.0"), own.state());
      assertThatThrownBy(() -> own.query(sql)).hasMessageContaining("sst/1.0.0");
    }
  }

  @Test
  void refusesAChunkThatChangedAfterTheListing() throws IOException {
    try (TestEngine own = new TestEngine()) {
      Path store = ArrayFixtures.unpack(own.data()).resolve("xarray2.zarr");
      ClaimedFolder listed = (ClaimedFolder) ArrayFixtures.stored(store);
      Files.delete(store.resolve("sst/1.0.0"));

      assertThatThrownBy(() -> listed.member("sst/1.0.0")).hasMessageContaining("changed");
    }
  }

  @Test
  void readsAStoreThatHasOnlyConsolidatedMetadata() throws IOException {
    try (TestEngine own = new TestEngine()) {
      ArrayFixtures.unpack(own.data());
      Files.delete(own.data().resolve("xarray2.zarr/sst/.zarray"));
      Files.delete(own.data().resolve("xarray3.zarr/sst/zarr.json"));

      assertThat(text(own.query("SELECT count(sst) FROM read_zarr('xarray?.zarr')")))
          .isEqualTo("368");
    }
  }

  @ParameterizedTest
  @CsvSource({"floats/0.nc", "floats/3.nc", "grid.nc"})
  void refusesAFileThatIsCutShort(String name) throws IOException {
    byte[] whole = Files.readAllBytes(ENGINE.data().resolve(name));
    Files.write(ENGINE.data().resolve("cut.nc"), Arrays.copyOf(whole, whole.length - 9));

    assertFails("SELECT count(*) FROM cut", ErrorCode.BAD_FILE, "cut.nc: it is cut short");
  }
}
