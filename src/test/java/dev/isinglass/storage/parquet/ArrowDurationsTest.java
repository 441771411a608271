package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowDurationsTest {
  private static final Field COUNT = Field.nullable("n", new ArrowType.Int(64, true));

  @TempDir Path folder;

  @Test
  void filesOfDifferentUnitsAgree() throws IOException {
    long hour = 3_600;
    for (TimeUnit unit : TimeUnit.values()) {
      write(unit + ".parquet", hour, encode(COUNT, durations(unit)));
      hour *= 1_000;
    }

    assertThat(Folders.rows(Folders.table(folder, "t")))
        .hasSize(4)
        .containsOnly(List.of(7L, List.of(Duration.ofHours(1))));
  }

  @Test
  void aSchemaThatIsDamagedOrOfOtherColumnsIsIgnored() throws IOException {
    Field seconds = durations(TimeUnit.SECOND);
    write("a.parquet", 1, encode(seconds));
    write("b.parquet", 1, encode(seconds, seconds, seconds));
    write("c.parquet", 1, encode(COUNT, seconds).substring(0, 60));
    write("d.parquet", 1, "?");

    assertThat(Folders.rows(Folders.table(folder, "t")))
        .hasSize(4)
        .containsOnly(List.of(7L, List.of(1L)));
  }

  private static Field durations(TimeUnit unit) {
    Field item = Field.nullable("item", new ArrowType.Duration(unit));
    return new Field("d", FieldType.nullable(ArrowType.List.INSTANCE), List.of(item));
  }

  private static String encode(Field... fields) {
    return Base64.getEncoder().encodeToString(new Schema(List.of(fields)).serializeAsMessage());
  }

  private void write(String name, long value, String arrowSchema) throws IOException {
    Path file =
        ParquetFixtures.write(
            folder.resolve("t").resolve(name),
            dev.isinglass.column.Schema.of(
                new dev.isinglass.column.Field("n", DataType.BIGINT),
                new dev.isinglass.column.Field("d", DataType.list(DataType.BIGINT))),
            10,
            List.of(List.of(7L, List.of(value))));
    Footers.edit(
        file,
        footer ->
            footer.setKey_value_metadata(
                List.of(new KeyValue(EmbeddedArrowSchema.KEY).setValue(arrowSchema))));
  }
}
