package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.learned.Summary;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A column of one file, with what each block holds.
///
/// @param values in the column's type; empty if that is VARCHAR or NULL
/// @param texts as text, which is how the column is read when another file has words in it
record CsvColumn(Field field, Notation notation, List<Summary> values, List<Summary> texts) {
  Interval interval(int block) {
    if (field.type().kind() == Kind.NULL) {
      return StoredIntervals.onlyNull(DataType.NULL);
    }
    return (notation == Notation.TEXT ? texts : values).get(block).interval(field.type());
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(field.name());
    out.writeUTF(field.type().toString());
    out.writeUTF(notation.name());
    for (Summary summary : values) {
      summary.write(out, field.type());
    }
    for (Summary summary : texts) {
      summary.write(out, DataType.VARCHAR);
    }
  }

  static CsvColumn read(DataInput in, int blocks) throws IOException {
    String name = in.readUTF();
    String typeName = in.readUTF();
    DataType type = typeName.equals("NULL") ? DataType.NULL : ColumnTypes.named(typeName);
    Notation notation = Notation.valueOf(in.readUTF());
    return new CsvColumn(
        new Field(name, type),
        notation,
        summaries(in, notation == Notation.TEXT ? 0 : blocks, type),
        summaries(in, blocks, DataType.VARCHAR));
  }

  private static List<Summary> summaries(DataInput in, int count, DataType type)
      throws IOException {
    List<Summary> summaries = new ArrayList<>();
    while (summaries.size() < count) {
      summaries.add(Summary.read(in, type));
    }
    return summaries;
  }
}
