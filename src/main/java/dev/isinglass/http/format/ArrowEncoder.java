package dev.isinglass.http.format;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The Arrow IPC stream format, written straight from the engine's buffers.
final class ArrowEncoder implements Encoder {
  private final Outlet outlet;
  private final boolean useDictionaries;
  private final Memory memory;
  private final ArrowMessage message;
  private final List<ArrowColumn> columns = new ArrayList<>();
  private @Nullable ResultDictionary[] dictionaries = {};
  private List<Map<String, String>> metadata = List.of();

  ArrowEncoder(Outlet outlet, EncoderOptions options, Memory memory) {
    this.outlet = outlet;
    this.useDictionaries = options.dictionary();
    this.memory = memory;
    this.message = new ArrowMessage(outlet, options.compression(), memory);
  }

  @Override
  public String contentType() {
    return Format.ARROW.mediaType();
  }

  @Override
  public void describe(List<Map<String, String>> described) {
    metadata = described;
  }

  @Override
  public void start(Schema schema) {
    dictionaries = new ResultDictionary[schema.size()];
    List<Field> fields = new ArrayList<>();
    for (int column = 0; column < schema.size(); column++) {
      DataType type = schema.type(column);
      columns.add(new ArrowColumn(type, memory));
      if (useDictionaries && type.kind() == Kind.VARCHAR) {
        dictionaries[column] = new ResultDictionary(column, memory);
        fields.add(ArrowTypes.dictionaryField(schema.name(column), column));
      } else {
        fields.add(ArrowTypes.field(schema.name(column), type));
      }
    }
    message.writeMetadata(ArrowTypes.schemaMessage(fields, metadata));
  }

  @Override
  public void write(Batch batch) {
    for (int column = 0; column < columns.size(); column++) {
      ResultDictionary dictionary = dictionaries[column];
      if (dictionary != null) {
        dictionary.encode(batch.column(column), message);
      }
    }
    for (int column = 0; column < columns.size(); column++) {
      ResultDictionary dictionary = dictionaries[column];
      if (dictionary != null) {
        dictionary.addCodes(batch.column(column), message);
      } else {
        columns.get(column).add(batch.column(column), message);
      }
    }
    message.writeRecordBatch(batch.size());
  }

  @Override
  public void finish(Supplier<byte[]> report) {
    outlet.write(ArrowMessage.prefix(0));
  }

  /// Readers accept a stream that simply stops between messages, so this one stops inside one.
  @Override
  public void fail(byte[] problem) {
    outlet.write(ArrowMessage.prefix(problem.length + 8));
    outlet.write(problem);
  }
}
