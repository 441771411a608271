package dev.isinglass.storage.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/// Rewrites a file's metadata, to stand in for other writers and for their mistakes.
final class Footers {
  private Footers() {}

  static FileMetaData read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    return Util.readFileMetaData(
        new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
  }

  static ColumnChunk firstChunk(FileMetaData footer) {
    return footer.row_groups.getFirst().columns.getFirst();
  }

  static Path edit(Path file, Consumer<FileMetaData> change) throws IOException {
    FileMetaData footer = read(file);
    change.accept(footer);
    return append(file, new byte[0], footer);
  }

  static Path editPageIndex(Path file, Consumer<ColumnIndex> change) throws IOException {
    FileMetaData footer = read(file);
    ColumnChunk chunk = firstChunk(footer);
    ColumnIndex index =
        Util.readColumnIndex(
            new ByteArrayInputStream(
                Files.readAllBytes(file),
                (int) chunk.column_index_offset,
                chunk.column_index_length));
    change.accept(index);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeColumnIndex(index, bytes);
    chunk.setColumn_index_offset(Files.size(file)).setColumn_index_length(bytes.size());
    return append(file, bytes.toByteArray(), footer);
  }

  /// Appends bytes and then a footer, which takes the place of any earlier one.
  static Path append(Path file, byte[] before, FileMetaData footer) throws IOException {
    ByteArrayOutputStream tail = new ByteArrayOutputStream();
    tail.write(before);
    Util.writeFileMetaData(footer, tail);
    tail.write(littleEndian(tail.size() - before.length, 4));
    tail.write("PAR1".getBytes(StandardCharsets.US_ASCII));
    return Files.write(file, tail.toByteArray(), StandardOpenOption.APPEND);
  }

  static byte[] littleEndian(long value, int length) {
    return Arrays.copyOf(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array(), length);
  }
}
