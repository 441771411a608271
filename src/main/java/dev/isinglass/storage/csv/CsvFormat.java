package dev.isinglass.storage.csv;

import dev.isinglass.column.Memory;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.learned.LearnedStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// CSV and TSV, as a format of tables.
public final class CsvFormat implements StorageFormat {
  private static final List<String> EXTENSIONS =
      Stream.of(".csv", ".tsv", ".tab")
          .flatMap(plain -> Packing.ENDINGS.stream().map(ending -> plain + ending))
          .toList();

  private final LearnedStore store;

  /// @param store keeps the outcome of each file's first pass
  public CsvFormat(LearnedStore store) {
    this.store = store;
  }

  /// Whether a text needs quotes so as not to be read as NULL.
  public static boolean isNullMarker(String text) {
    return NullMarkers.isUsualInText(text);
  }

  @Override
  public String name() {
    return "csv";
  }

  @Override
  public Declaration function() {
    return new Declaration("read_csv(paths [, option => value, …])", "The rows of CSV files.");
  }

  @Override
  public List<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    CsvOptions.parse(options);
  }

  @Override
  public FileContents describe(StoredFile file, Map<String, String> written) {
    CsvOptions options = CsvOptions.parse(written);
    if (!file.isSettled()) {
      return FirstPass.describe(file, options);
    }
    LearnedStore.Key key = new LearnedStore.Key(file, name(), written);
    return store
        .load(key, in -> CsvFile.read(in, file, options))
        .orElseGet(
            () -> {
              CsvFile described = FirstPass.describe(file, options);
              store.save(key, described::write);
              return described;
            });
  }

  @Override
  public BlockReader reader(Memory memory) {
    return new CsvBlockReader(memory);
  }

  @Override
  public boolean canReadAsText() {
    return true;
  }
}
