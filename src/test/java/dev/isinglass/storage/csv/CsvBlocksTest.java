package dev.isinglass.storage.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.catalog.Folders;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvBlocksTest {
  private static final int ROWS = 70_000;

  @TempDir Path folder;

  /// The last row contradicts all the others, in its types, its padding and perhaps its encoding.
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "gzip", "ISO-8859-1"})
  void blocksStartAtRowsAndCanBeReadInAnyOrder(String form) throws IOException {
    StringBuilder text = new StringBuilder("Title\r\n\r\nid,x,note\r\n");
    for (int id = 0; id < ROWS; id++) {
      text.append(id).append(",1,\"a\r\n").append(id).append(id % 9 == 0 ? "\"\r\n\r\n" : "\"\r\n");
    }
    text.append(ROWS).append(",0.5, \"é,\"");
    byte[] bytes = text.toString().getBytes(Charset.forName(form.equals("gzip") ? "UTF-8" : form));
    Table table = CsvFiles.read(folder, form.equals("gzip") ? CsvFiles.gzip(bytes) : bytes);

    List<RowGroup> blocks = Folders.rowGroups(table);
    assertThat(blocks).hasSize(3);
    assertThat(table.rows()).isEqualTo(ROWS + 1);
    try (MemoryPool pool = new MemoryPool(16 << 20);
        Memory memory = pool.open();
        TableReader reader = table.reader(List.of(0, 1, 2), memory)) {
      for (int index : new int[] {0, 2, 1, 2, 0, 1}) {
        RowGroup block = blocks.get(index);
        long first = block.interval(0).lowLong();
        long last = block.interval(0).highLong();
        reader.open(
            Folders.tasks(table, List.of(0, 1, 2)).get(index),
            List.of(new RowRange(0, 1), new RowRange(block.rows() - 1, block.rows())));
        assertThat(Folders.box(reader.next(), 3)).containsExactly(row(first));
        if (index > 0) {
          assertThat(Folders.box(reader.next(), 3)).containsExactly(row(last));
          assertThat(reader.next()).isNull();
        }
      }
    }
  }

  private static List<Object> row(long id) {
    return id == ROWS ? List.of(id, 0.5, "é,") : List.of(id, 1.0, "a\r\n" + id);
  }
}
