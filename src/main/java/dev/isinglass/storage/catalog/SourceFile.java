package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A file with what its format made of it: either contents or damage.
record SourceFile(
    StoredFile stored,
    StorageFormat format,
    @Nullable FileContents contents,
    @Nullable IsinglassException damage) {
  private static final Schema NO_COLUMNS = Schema.of();

  String path() {
    return stored.path();
  }

  Schema schema() {
    return contents == null ? NO_COLUMNS : contents.schema();
  }

  /// False if the file has no rows, or its statistics show that a column is always NULL.
  boolean mayHaveValues(int column) {
    return contents == null
        || contents.unreadable(column).isPresent()
        || IntStream.range(0, contents.blocks())
            .mapToObj(block -> contents.interval(block, column))
            .anyMatch(values -> values.hasValues() || values.mayBeNaN());
  }
}
