package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.Format;
import org.jspecify.annotations.Nullable;

/// A file with what its format made of it: either contents or damage.
record SourceFile(
    StoredFile stored,
    Format format,
    @Nullable FileContents contents,
    @Nullable IsinglassException damage) {
  private static final Schema NO_COLUMNS = Schema.of();

  String path() {
    return stored.path();
  }

  Schema schema() {
    return contents == null ? NO_COLUMNS : contents.schema();
  }
}
