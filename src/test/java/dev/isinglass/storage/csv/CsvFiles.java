package dev.isinglass.storage.csv;

import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/// Writes a CSV file and reads it back, for tests.
final class CsvFiles {
  private CsvFiles() {}

  /// @param options names and values in turn
  static Table read(Path folder, byte[] contents, String... options) throws IOException {
    Files.write(folder.resolve("t.csv"), contents);
    Map<String, String> named = new HashMap<>();
    for (int index = 0; index < options.length; index += 2) {
      named.put(options[index], options[index + 1]);
    }
    return Folders.tables(folder).read("csv", List.of("t.csv"), named);
  }

  static Table read(Path folder, String text, String... options) throws IOException {
    return read(folder, text.getBytes(StandardCharsets.UTF_8), options);
  }

  /// The columns and rows on one line, once the statistics have been checked against them.
  static String show(Table table) {
    StatisticsCheck.pagesChecked(table);
    return table.schema().select(Folders.visibleColumns(table)).fields()
        + " "
        + Folders.rows(table);
  }

  static byte[] gzip(byte[] contents) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(contents);
    }
    return bytes.toByteArray();
  }
}
