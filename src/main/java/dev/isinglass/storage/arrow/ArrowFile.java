package dev.isinglass.storage.arrow;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.ArrowMetadata;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/// The schema of an IPC file or stream, and where its batches are.
final class ArrowFile implements FileContents {
  private static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
  private static final int BLOCK_ROWS = 32 * Batch.CAPACITY;
  private static final int BYTES_PER_PART = 96;

  private final StoredFile stored;
  private final List<Block> blocks = new ArrayList<>();
  private List<ArrowField> fields = List.of();
  private Schema schema = Schema.of();
  private List<ColumnNotes> notes = List.of();
  private Map<Long, Dictionary> dictionaries = Map.of();

  /// Some rows of the record batch whose message is at `position`.
  record Block(long position, int firstRow, int rows, Map<Long, Dictionary> dictionaries) {}

  /// A dictionary batch, and the one that it adds to. Equal only to itself.
  static final class Dictionary {
    final long position;
    final @Nullable Dictionary earlier;

    Dictionary(long position, @Nullable Dictionary earlier) {
      this.position = position;
      this.earlier = earlier;
    }
  }

  ArrowFile(StoredFile stored) {
    this.stored = stored;
    try (OpenFile file = stored.open()) {
      if (hasMagic(file, 0)) {
        readFooter(file);
      } else {
        readStream(file);
      }
    }
  }

  static boolean hasMagic(OpenFile file, long position) {
    return file.size() >= MAGIC.length && Arrays.equals(file.read(position, MAGIC.length), MAGIC);
  }

  StoredFile stored() {
    return stored;
  }

  List<ArrowField> fields() {
    return fields;
  }

  Block block(int index) {
    return blocks.get(index);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnNotes notes(int column) {
    return notes.get(column);
  }

  @Override
  public int blocks() {
    return blocks.size();
  }

  @Override
  public long rows(int block) {
    return blocks.get(block).rows();
  }

  @Override
  public Interval interval(int block, int column) {
    return StoredIntervals.unknown(schema.type(column));
  }

  @Override
  public long heapBytes() {
    return BYTES_PER_PART * ((long) blocks.size() + fields.size());
  }

  @Override
  public Optional<String> unreadable(int column) {
    return Optional.ofNullable(fields.get(column).unreadable());
  }

  private void readFooter(OpenFile file) {
    long end = file.size() - MAGIC.length - Integer.BYTES;
    if (end < MAGIC.length || !hasMagic(file, file.size() - MAGIC.length)) {
      throw Messages.cutShort();
    }
    int length = Messages.readInt(file, end);
    Footer footer = Footer.getRootAsFooter(Messages.metadata(file, end - length, length));
    setSchema(footer.schema());
    for (int index = 0; index < footer.dictionariesLength(); index++) {
      add(file, footer.dictionaries(index).offset());
    }
    for (int index = 0; index < footer.recordBatchesLength(); index++) {
      add(file, footer.recordBatches(index).offset());
    }
  }

  /// A stream that merely stops may have lost batches, so the end marker is required.
  private void readStream(OpenFile file) {
    if (file.size() >= 4 && new String(file.read(0, 4), StandardCharsets.US_ASCII).equals("FEA1")) {
      throw new MalformedFileException("it is Feather version 1; save it as version 2");
    }
    Messages.Framed first = Messages.read(file, 0);
    if (first == null || first.message().headerType() != MessageHeader.Schema) {
      throw new MalformedFileException("it does not start with an Arrow schema");
    }
    var header = new org.apache.arrow.flatbuf.Schema();
    first.message().header(header);
    setSchema(header);
    long position = first.end();
    for (Messages.Framed next; (next = Messages.read(file, position)) != null; ) {
      add(next, position);
      position = next.end();
    }
    if (file.size() - position > 2 * Integer.BYTES) {
      throw new MalformedFileException("it goes on after the end of its Arrow stream");
    }
  }

  private void setSchema(org.apache.arrow.flatbuf.Schema header) {
    fields = ArrowSchemaReader.read(header);
    schema =
        new Schema(fields.stream().map(field -> new Field(field.name(), field.type())).toList());
    Map<String, Map<String, String>> metadata = new HashMap<>();
    ArrowMetadata.read(header, metadata);
    notes = ColumnNotes.of(schema, metadata);
  }

  private void add(OpenFile file, long position) {
    Messages.Framed framed = Messages.read(file, position);
    if (framed == null) {
      throw new MalformedFileException("its footer points to a batch that is not there");
    }
    add(framed, position);
  }

  private void add(Messages.Framed framed, long position) {
    switch (framed.message().headerType()) {
      case MessageHeader.DictionaryBatch -> {
        DictionaryBatch batch = (DictionaryBatch) framed.message().header(new DictionaryBatch());
        Map<Long, Dictionary> next = new HashMap<>(dictionaries);
        next.put(
            batch.id(), new Dictionary(position, batch.isDelta() ? next.get(batch.id()) : null));
        dictionaries = next;
      }
      case MessageHeader.RecordBatch -> {
        RecordBatch batch = (RecordBatch) framed.message().header(new RecordBatch());
        int rows = new BatchLayout(batch, framed, fields).rows();
        // Part of a compressed buffer cannot be read alone.
        int step = batch.compression() == null ? BLOCK_ROWS : rows;
        for (long first = 0; first < rows; first += step) {
          blocks.add(
              new Block(position, (int) first, (int) Math.min(step, rows - first), dictionaries));
        }
      }
      default -> throw new MalformedFileException("it has a message that is not a batch of rows");
    }
  }
}
