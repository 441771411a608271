package dev.isinglass.storage.array.table;

import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.util.function.BiFunction;

/// Reads the metadata of one kind of dataset.
@FunctionalInterface
public interface DatasetOpener {
  /// What may be held while a dataset's metadata and coordinates are read, outside any query.
  long MOST_MEMORY = 64 << 20;

  Dataset open(StoredFile file, ArrayIo io);

  /// Opens a dataset for as long as it takes to make something of it.
  default <T> T describe(StoredFile file, BiFunction<Dataset, ArrayIo, T> make) {
    try (MemoryPool pool = new MemoryPool(MOST_MEMORY);
        Memory memory = pool.open();
        ArrayIo io = new ArrayIo(memory)) {
      return make.apply(open(file, io), io);
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.LIMIT) {
        throw failure;
      }
      throw new MalformedFileException(
          "its ragged arrays' counts need over " + (MOST_MEMORY >> 20) + " MiB", failure);
    }
  }
}
