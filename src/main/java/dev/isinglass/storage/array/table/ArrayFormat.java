package dev.isinglass.storage.array.table;

import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.Map;

/// A format whose files are datasets of arrays.
public abstract class ArrayFormat implements StorageFormat, DatasetOpener {
  @Override
  public final boolean holdsArrays() {
    return true;
  }

  @Override
  public final void checkOptions(Map<String, String> options) {
    var _ = ArrayOptions.of(options);
  }

  @Override
  public final FileContents describe(StoredFile file, Map<String, String> options) {
    long listing = file instanceof ClaimedFolder folder ? folder.heapBytes() : 0;
    return describe(
        file, (dataset, io) -> new ArrayTable(dataset, ArrayOptions.of(options), io, listing));
  }

  @Override
  public final BlockReader reader(Memory memory) {
    return new ArrayBlockReader(memory);
  }
}
