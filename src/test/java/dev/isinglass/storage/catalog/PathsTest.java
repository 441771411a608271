package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathsTest {
  @TempDir Path temporary;
  private Path data;

  @BeforeEach
  void writeFiles() {
    data = temporary.resolve("data");
    Stream.of(
            "data/top.parquet",
            "data/t/a1.parquet",
            "data/t/b2.parquet",
            "data/t/[x].parquet",
            "data/t/_skip.parquet",
            "data/t/x/y/c3.parquet",
            "data/state/kept.parquet",
            "data-secret/s.parquet")
        .forEach(
            path ->
                ParquetFixtures.write(
                    temporary.resolve(path),
                    Schema.of(new Field("id", DataType.BIGINT)),
                    1,
                    List.of(List.of(1L))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t/*.parquet                    | t/[x] t/a1 t/b2
          t/?1.parquet                   | t/a1
          t/[a-b][!1].parquet            | t/b2
          t/[x].parquet                  | t/[x]
          t/_skip.parquet                | t/_skip
          **/*3.parquet                  | t/x/y/c3
          **/t*.parquet                  | top
          t/**/**/y/**                   | t/x/y/c3
          t/x                            | t/x/y/c3
          ./t/../top.parquet             | top
          t/b*.parquet t/a*.parquet t/b* | t/a1 t/b2
          """)
  void globsNameFilesInPathOrder(String globs, String expected) {
    assertThat(
            Folders.paths(read(globs.split(" ", -1))).stream()
                .map(path -> path.replace(".parquet", "")))
        .containsExactly(expected.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"t/z*.parquet", "none/a.parquet", "top.parquet/a", "state/kept.parquet", "a\0b"})
  void aGlobWithoutMatchesIsAnErrorEvenInAList(String glob) {
    assertFails(() -> read("top.parquet", glob), ErrorCode.VALIDATION);
  }

  @Test
  void pathsOutsideTheDataFolderAreForbiddenWhetherOrNotTheyExist() {
    for (String glob :
        List.of(
            "../data-secret/s.parquet",
            "t/../../*/s.parquet",
            "../none",
            data + "-secret/s.parquet",
            data + "/../data-secret/s.parquet",
            "file://" + data + "/top.parquet")) {
      assertFails(() -> read(glob), ErrorCode.FORBIDDEN_PATH);
    }
    assertThat(read(data + "/top.parquet").rows()).isEqualTo(1);
  }

  @Test
  void linksOutOfTheDataFolderAreForbidden() throws IOException {
    Path secret = temporary.resolve("data-secret");
    Files.createSymbolicLink(data.resolve("folder"), secret);
    Files.createSymbolicLink(data.resolve("file.parquet"), secret.resolve("s.parquet"));
    Files.createSymbolicLink(data.resolve("t/x/inner.parquet"), secret.resolve("s.parquet"));
    Files.createSymbolicLink(data.resolve("dangling.parquet"), secret.resolve("none"));
    Files.createSymbolicLink(data.resolve("kept.parquet"), data.resolve("state/kept.parquet"));

    for (String table : List.of("folder", "file", "t", "dangling", "kept")) {
      assertFails(() -> Folders.rows(tables().find(table).orElseThrow()), ErrorCode.FORBIDDEN_PATH);
    }
    for (String glob :
        List.of(
            "folder/s.parquet", "folder/none", "f*/*.parquet", "file.parquet", "t/**/*.parquet")) {
      assertFails(() -> Folders.rows(read(glob)), ErrorCode.FORBIDDEN_PATH);
    }
    assertThat(read("t/**/a1.parquet").rows()).isEqualTo(1);
    assertThat(read("t/x/*/c3.parquet").rows()).isEqualTo(1);
  }

  @Test
  void aFileSwappedForALinkAfterListingIsNotRead() throws IOException {
    Table table = read("top.parquet");
    Files.delete(data.resolve("top.parquet"));
    Files.createSymbolicLink(
        data.resolve("top.parquet"), temporary.resolve("data-secret/s.parquet"));

    assertFails(() -> Folders.rows(table), ErrorCode.BAD_FILE);
  }

  @Test
  void linksWithinTheDataFolderAreFollowedButNotInCircles() throws IOException {
    Files.createSymbolicLink(data.resolve("latest"), data.resolve("t/x"));
    Files.createSymbolicLink(data.resolve("t/x/y/back"), data.resolve("t/x"));
    Path alias = Files.createSymbolicLink(temporary.resolve("alias"), data);

    assertThat(Folders.paths(Folders.table(alias, "latest")))
        .containsExactly("latest/y/c3.parquet");
  }

  @Test
  void anUnknownOptionIsRefused() {
    assertFails(
        () -> tables().read("parquet", List.of("t"), Map.of("header", "true")),
        ErrorCode.VALIDATION);
  }

  private Tables tables() {
    return new TableCatalog(data, CatalogSettings.DEFAULT.withStateFolder(data.resolve("state")))
        .snapshot(false);
  }

  private Table read(String... globs) {
    return tables().read("parquet", List.of(globs), Map.of());
  }

  private static void assertFails(Runnable action, ErrorCode code) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            IsinglassException.class,
            failure -> assertThat(failure.code()).as(failure.detail()).isEqualTo(code));
  }
}
