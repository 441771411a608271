package dev.isinglass.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.TableCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoArchiveTest {
  @Test
  void anInterruptedRunLeavesNoTableAndCanBeRepeated(@TempDir Path folder) throws IOException {
    DemoArchive archive = new DemoArchive(3, 2, 100);
    assertThatThrownBy(
            () ->
                new DemoArchive(1, 1, 10)
                    .write(
                        folder,
                        _ -> {
                          throw new IllegalStateException("interrupted");
                        }))
        .hasMessageContaining("interrupted");
    assertThat(DemoArchive.isIn(folder)).isFalse();

    Set<Integer> progress = ConcurrentHashMap.newKeySet();
    archive.write(folder, progress::add);

    assertThat(DemoArchive.isIn(folder)).isTrue();
    assertThat(progress).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
    TableCatalog catalog = new TableCatalog(folder, CatalogSettings.DEFAULT);
    assertThat(catalog.names()).containsExactly("obs", "platforms", "surface");
    assertThat(catalog.describe("surface").orElseThrow().rows()).isEqualTo(12 * 180 * 360);
    assertThat(catalog.describe("obs").orElseThrow().rows()).isEqualTo(600);
  }
}
