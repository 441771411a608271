package dev.isinglass.storage.learned;

import dev.isinglass.column.Memory;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A format whose scans fill in the statistics that its files lack.
public final class LearningFormat implements StorageFormat {
  private final StorageFormat format;
  private final LearnedStore store;

  public LearningFormat(StorageFormat format, LearnedStore store) {
    this.format = format;
    this.store = store;
  }

  @Override
  public String name() {
    return format.name();
  }

  @Override
  public Declaration function() {
    return format.function();
  }

  @Override
  public boolean holdsArrays() {
    return format.holdsArrays();
  }

  @Override
  public List<String> extensions() {
    return format.extensions();
  }

  @Override
  public boolean recognises(StoredFile file) {
    return format.recognises(file);
  }

  @Override
  public Set<String> folderDocuments() {
    return format.folderDocuments();
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    format.checkOptions(options);
  }

  @Override
  public FileContents describe(StoredFile file, Map<String, String> options) {
    boolean settled = file.isSettled();
    return new LearnedContents(
        format.describe(file, options),
        new LearnedStore.Key(file, name(), options),
        store,
        settled);
  }

  @Override
  public BlockReader reader(Memory memory) {
    return new LearningReader(format.reader(memory));
  }
}
