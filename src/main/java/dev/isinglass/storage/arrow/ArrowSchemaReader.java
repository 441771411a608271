package dev.isinglass.storage.arrow;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Types;
import dev.isinglass.storage.arrow.ArrowField.Storage;
import dev.isinglass.storage.file.MalformedFileException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;
import org.jspecify.annotations.Nullable;

/// Reads an Arrow schema. Flatbuffers can point in circles, so depth and size are bounded.
final class ArrowSchemaReader {
  private static final int DEEPEST = 64;
  private static final long[] NANOS_PER_UNIT = {1_000_000_000, 1_000_000, 1_000, 1};
  private static final DataType CALENDAR_INTERVAL =
      DataType.struct(
          List.of(
              new Field("months", DataType.INTEGER),
              new Field("days", DataType.INTEGER),
              new Field("nanoseconds", DataType.BIGINT)));

  private int fieldsLeft;

  /// @param type null if there is no SQL type for it
  private record Mapping(@Nullable DataType type, Storage storage, int width, long factor) {
    Mapping(@Nullable DataType type, Storage storage, int width) {
      this(type, storage, width, 1);
    }
  }

  private ArrowSchemaReader(int mostFields) {
    this.fieldsLeft = mostFields;
  }

  static List<ArrowField> read(org.apache.arrow.flatbuf.Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw new MalformedFileException("it is big-endian, which is not supported");
    }
    ArrowSchemaReader reader =
        new ArrowSchemaReader(schema.getByteBuffer().limit() / Integer.BYTES);
    List<ArrowField> fields = new ArrayList<>();
    for (int index = 0; index < schema.fieldsLength(); index++) {
      fields.add(reader.field(schema.fields(index), 0));
    }
    return fields;
  }

  private ArrowField field(org.apache.arrow.flatbuf.Field field, int depth) {
    if (depth > DEEPEST || --fieldsLeft < 0) {
      throw new MalformedFileException("its schema is damaged, or nested too deeply");
    }
    List<ArrowField> children = new ArrayList<>();
    for (int index = 0; index < field.childrenLength(); index++) {
      children.add(field(field.children(index), depth + 1));
    }
    Mapping mapping = map(field, children);
    String unreadable =
        mapping.type == null
            ? "has an Arrow " + Type.name(field.typeType()) + " type that no SQL type here can hold"
            : children.stream()
                .map(ArrowField::unreadable)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    return new ArrowField(
        text(field.nameAsByteBuffer()),
        mapping.type == null || unreadable != null ? DataType.NULL : mapping.type,
        mapping.storage,
        mapping.width,
        mapping.factor,
        children,
        field.dictionary() == null ? null : codes(field.dictionary()),
        unreadable);
  }

  /// The generated accessors would allocate whatever length a damaged file claims.
  private static String text(@Nullable ByteBuffer bytes) {
    return bytes == null ? "" : StandardCharsets.UTF_8.decode(bytes).toString();
  }

  private static ArrowField.Codes codes(DictionaryEncoding encoding) {
    Int stored = encoding.indexType();
    Mapping index = stored == null ? new Mapping(null, Storage.SIGNED, 4) : integer(stored);
    if (index.width == 0) {
      throw damaged();
    }
    Storage storage = index.width == 8 ? Storage.SIGNED : index.storage;
    return new ArrowField.Codes(
        encoding.id(),
        new ArrowField("", DataType.BIGINT, storage, index.width, 1, List.of(), null, null));
  }

  private static Mapping map(org.apache.arrow.flatbuf.Field field, List<ArrowField> children) {
    return switch (field.typeType()) {
      case Type.Null -> new Mapping(DataType.NULL, Storage.NULL, 0);
      case Type.Bool -> new Mapping(DataType.BOOLEAN, Storage.BITS, 0);
      case Type.Int -> integer((Int) field.type(new Int()));
      case Type.FloatingPoint -> real((FloatingPoint) field.type(new FloatingPoint()));
      case Type.Decimal -> decimal((Decimal) field.type(new Decimal()));
      case Type.Utf8 -> new Mapping(DataType.VARCHAR, Storage.BYTES, 4);
      case Type.LargeUtf8 -> new Mapping(DataType.VARCHAR, Storage.BYTES, 8);
      case Type.Utf8View -> new Mapping(DataType.VARCHAR, Storage.VIEW, 16);
      case Type.Binary -> new Mapping(DataType.VARBINARY, Storage.BYTES, 4);
      case Type.LargeBinary -> new Mapping(DataType.VARBINARY, Storage.BYTES, 8);
      case Type.BinaryView -> new Mapping(DataType.VARBINARY, Storage.VIEW, 16);
      case Type.FixedSizeBinary -> fixedBytes(field);
      case Type.Date, Type.Time, Type.Timestamp, Type.Duration, Type.Interval -> temporal(field);
      default -> nested(field, children);
    };
  }

  private static Mapping integer(Int type) {
    int bits = type.bitWidth();
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) {
      // Polars has 128 bits. Whatever the width, the buffers are the same two.
      return new Mapping(null, Storage.SIGNED, 0);
    }
    DataType holder =
        switch (type.isSigned() ? bits : bits * 2) {
          case 8 -> DataType.TINYINT;
          case 16 -> DataType.SMALLINT;
          case 32 -> DataType.INTEGER;
          case 64 -> DataType.BIGINT;
          default -> DataType.decimal(20, 0);
        };
    return new Mapping(holder, type.isSigned() ? Storage.SIGNED : Storage.UNSIGNED, bits / 8);
  }

  private static Mapping real(FloatingPoint type) {
    int width = 2 << Objects.checkIndex(type.precision(), 3);
    return new Mapping(width == 8 ? DataType.DOUBLE : DataType.REAL, Storage.FLOAT, width);
  }

  private static Mapping decimal(Decimal type) {
    int bits = type.bitWidth();
    if (bits != 32 && bits != 64 && bits != 128 && bits != 256) {
      return new Mapping(null, Storage.DECIMAL, 0);
    }
    int digits = Math.max(type.precision(), type.scale());
    boolean held = type.scale() >= 0 && digits > 0 && digits <= DataType.MAX_DECIMAL_DIGITS;
    return new Mapping(
        held ? DataType.decimal(digits, type.scale()) : null, Storage.DECIMAL, bits / 8);
  }

  private static Mapping fixedBytes(org.apache.arrow.flatbuf.Field field) {
    int width = size(((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth());
    for (int index = 0; width == 16 && index < field.customMetadataLength(); index++) {
      if (text(field.customMetadata(index).valueAsByteBuffer()).equals("arrow.uuid")) {
        return new Mapping(DataType.VARCHAR, Storage.UUID, width);
      }
    }
    return new Mapping(DataType.VARBINARY, Storage.FIXED_BYTES, width);
  }

  private static Mapping temporal(org.apache.arrow.flatbuf.Field field) {
    return switch (field.typeType()) {
      case Type.Date -> {
        var date = (org.apache.arrow.flatbuf.Date) field.type(new org.apache.arrow.flatbuf.Date());
        yield date.unit() == DateUnit.DAY
            ? new Mapping(DataType.DATE, Storage.SIGNED, 4)
            : new Mapping(DataType.DATE, Storage.DATE_MILLIS, 8);
      }
      case Type.Time -> {
        Time time = (Time) field.type(new Time());
        long nanos = NANOS_PER_UNIT[time.unit()];
        int width = nanos > 1_000 ? 4 : 8;
        yield new Mapping(
            time.bitWidth() == 8 * width ? DataType.TIME : null, Storage.SIGNED, width, nanos);
      }
      case Type.Timestamp -> {
        Timestamp timestamp = (Timestamp) field.type(new Timestamp());
        boolean zoned = !text(timestamp.timezoneAsByteBuffer()).isEmpty();
        yield timed(zoned ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP, timestamp.unit());
      }
      case Type.Duration -> {
        var duration = new org.apache.arrow.flatbuf.Duration();
        field.type(duration);
        yield timed(Kind.INTERVAL, duration.unit());
      }
      default -> {
        var interval = new org.apache.arrow.flatbuf.Interval();
        field.type(interval);
        yield switch (interval.unit()) {
          case IntervalUnit.YEAR_MONTH -> new Mapping(DataType.INTERVAL_MONTHS, Storage.SIGNED, 4);
          case IntervalUnit.DAY_TIME -> new Mapping(DataType.INTERVAL, Storage.DAYS_AND_MILLIS, 8);
          default -> new Mapping(CALENDAR_INTERVAL, Storage.MONTHS_DAYS_AND_NANOS, 16);
        };
      }
    };
  }

  private static Mapping timed(Kind kind, short unit) {
    long nanos = NANOS_PER_UNIT[unit];
    return new Mapping(
        Types.timed(kind, nanos == 1 ? 9 : 6), Storage.SIGNED, 8, Math.max(nanos / 1_000, 1));
  }

  private static Mapping nested(org.apache.arrow.flatbuf.Field field, List<ArrowField> children) {
    return switch (field.typeType()) {
      case Type.List -> new Mapping(list(children), Storage.LIST, 4);
      case Type.LargeList -> new Mapping(list(children), Storage.LIST, 8);
      case Type.ListView -> new Mapping(list(children), Storage.LIST_VIEW, 4);
      case Type.LargeListView -> new Mapping(list(children), Storage.LIST_VIEW, 8);
      case Type.FixedSizeList ->
          new Mapping(
              list(children),
              Storage.FIXED_LIST,
              size(((FixedSizeList) field.type(new FixedSizeList())).listSize()));
      case Type.Map -> {
        ArrowField entry = children.getFirst();
        if (entry.storage() != Storage.STRUCT || entry.children().size() != 2) {
          throw damaged();
        }
        DataType key = entry.children().getFirst().type();
        yield new Mapping(DataType.map(key, entry.children().getLast().type()), Storage.LIST, 4);
      }
      case Type.Struct_ ->
          new Mapping(
              DataType.struct(
                  children.stream().map(child -> new Field(child.name(), child.type())).toList()),
              Storage.STRUCT,
              0);
      case Type.RunEndEncoded -> {
        if (children.size() != 2 || !children.getFirst().type().kind().isInteger()) {
          throw damaged();
        }
        yield new Mapping(children.getLast().type(), Storage.RUNS, 0);
      }
      case Type.Union -> {
        boolean sparse = ((Union) field.type(new Union())).mode() == UnionMode.Sparse;
        yield new Mapping(null, sparse ? Storage.SPARSE_UNION : Storage.DENSE_UNION, 0);
      }
      default -> throw damaged();
    };
  }

  private static DataType list(List<ArrowField> children) {
    return DataType.list(children.getFirst().type());
  }

  private static int size(int stated) {
    if (stated < 0) {
      throw damaged();
    }
    return stated;
  }

  private static MalformedFileException damaged() {
    return new MalformedFileException("its schema has a type that Arrow does not define");
  }
}
