package dev.isinglass.storage.arrow;

import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.List;
import java.util.Map;

/// Arrow IPC files and streams, as a format of tables.
public final class ArrowFormat implements StorageFormat {
  @Override
  public String name() {
    return "arrow";
  }

  @Override
  public Declaration function() {
    return new Declaration("read_arrow(paths)", "The rows of Arrow files.");
  }

  @Override
  public List<String> extensions() {
    return List.of(".arrow", ".arrows", ".feather", ".ipc");
  }

  @Override
  public boolean recognises(StoredFile file) {
    try (OpenFile open = file.open()) {
      return ArrowFile.hasMagic(open, 0);
    }
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    if (!options.isEmpty()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "read_arrow has no options, but was given " + String.join(", ", options.keySet()));
    }
  }

  @Override
  public FileContents describe(StoredFile file, Map<String, String> options) {
    return new ArrowFile(file);
  }

  @Override
  public BlockReader reader(Memory memory) {
    return new ArrowBlockReader(memory);
  }
}
