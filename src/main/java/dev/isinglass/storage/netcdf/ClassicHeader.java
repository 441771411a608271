package dev.isinglass.storage.netcdf;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.array.model.StridedStorage;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Reads the header of a classic NetCDF file: CDF-1, CDF-2 (64-bit offsets) or CDF-5 (64-bit data).
final class ClassicHeader {
  private static final int DIMENSIONS = 10;
  private static final int VARIABLES = 11;
  private static final int ATTRIBUTES = 12;
  private static final int LONGEST_NAME = 1024;

  private final StoredFile file;
  private final ArrayIo io;
  private final int version;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowStart = 4;

  /// A variable before the number of records is known: that dimension has a length of 0.
  private record Declared(
      String name,
      List<Dimension> dimensions,
      Map<String, Attribute> attributes,
      Element element,
      long begin) {
    boolean hasRecords() {
      return !dimensions.isEmpty() && dimensions.getFirst().length() == 0;
    }

    long recordBytes() {
      return Math.multiplyExact(
          Dimension.cells(dimensions.subList(1, dimensions.size())), element.size());
    }
  }

  ClassicHeader(StoredFile file, int version, ArrayIo io) {
    this.file = file;
    this.version = version;
    this.io = io;
  }

  Dataset read() {
    long records = version == 5 ? take(8).getLong() : take(4).getInt();
    List<Dimension> dimensions = list(DIMENSIONS, () -> new Dimension(name(), count()));
    Map<String, Attribute> attributes = attributes();
    List<Declared> declared = list(VARIABLES, () -> variable(dimensions));
    List<Declared> recorded = declared.stream().filter(Declared::hasRecords).toList();
    // The records of a lone variable are not padded.
    long recordBytes =
        recorded.size() == 1
            ? recorded.getFirst().recordBytes()
            : recorded.stream().mapToLong(v -> padded(v.recordBytes())).reduce(0, Math::addExact);
    // A writer that streams cannot state the count.
    if (records == -1) {
      records = recordBytes == 0 ? 0 : (file.size() - recorded.getFirst().begin()) / recordBytes;
    }
    List<Variable> variables = new ArrayList<>();
    for (Declared variable : declared) {
      variables.add(place(variable, records, recordBytes));
    }
    return new Dataset(List.of(new Dataset.Group("/", variables, attributes)), true);
  }

  private Variable place(Declared variable, long records, long recordBytes) {
    List<Dimension> dimensions = new ArrayList<>(variable.dimensions());
    if (variable.hasRecords()) {
      dimensions.set(0, new Dimension(dimensions.getFirst().name(), records));
    }
    long[] shape = Dimension.lengths(dimensions);
    int size = variable.element().size();
    long[] strides = Slab.whole(shape).strides(size);
    if (variable.hasRecords()) {
      strides[0] = recordBytes;
    }
    return new Variable(
        variable.name(),
        dimensions,
        variable.element(),
        variable.attributes(),
        new StridedStorage(file, variable.begin(), shape, strides, size));
  }

  private Declared variable(List<Dimension> known) {
    String name = name();
    List<Dimension> dimensions = new ArrayList<>();
    for (long left = count(); left > 0; left--) {
      long index = count();
      if (index >= known.size()) {
        throw damaged("the variable " + name + " has a dimension that is not declared");
      }
      dimensions.add(known.get((int) index));
    }
    Map<String, Attribute> attributes = attributes();
    Element element = element();
    paddedBytes(version == 5 ? 8 : 4); // Its size, which overflows for large variables.
    long begin = version == 1 ? Integer.toUnsignedLong(take(4).getInt()) : take(8).getLong();
    return new Declared(name, dimensions, attributes, element, begin);
  }

  private Map<String, Attribute> attributes() {
    Map<String, Attribute> attributes = new LinkedHashMap<>();
    list(ATTRIBUTES, () -> Map.entry(name(), attribute()))
        .forEach(entry -> attributes.put(entry.getKey(), entry.getValue()));
    return attributes;
  }

  private Attribute attribute() {
    Element element = element();
    long count = count();
    byte[] bytes = paddedBytes(Math.multiplyExact(count, element.size()));
    if (!element.isNumber()) {
      return Attribute.of(Attribute.text(bytes));
    }
    io.spend(24 * count);
    ByteBuffer values = ByteBuffer.wrap(bytes);
    List<Object> numbers = new ArrayList<>();
    while (values.hasRemaining()) {
      numbers.add(element.number(values));
    }
    return new Attribute(numbers);
  }

  private Element element() {
    int type = take(4).getInt();
    Element.Family family =
        switch (type) {
          case 1, 3, 4, 10 -> Element.Family.SIGNED;
          case 2 -> Element.Family.CHAR;
          case 5, 6 -> Element.Family.FLOAT;
          case 7, 8, 9, 11 -> Element.Family.UNSIGNED;
          default -> throw damaged("there is no type " + type);
        };
    int size =
        switch (type) {
          case 1, 2, 7 -> 1;
          case 3, 8 -> 2;
          case 4, 5, 9 -> 4;
          default -> 8;
        };
    return new Element(family, size, size > 1);
  }

  private <T> List<T> list(int tag, Supplier<T> item) {
    int found = take(4).getInt();
    long count = count();
    if (found != tag && (found != 0 || count != 0)) {
      throw damaged("a list has the wrong tag");
    }
    List<T> items = new ArrayList<>();
    while (items.size() < count) {
      io.spend(64);
      items.add(item.get());
    }
    return items;
  }

  private String name() {
    long length = count();
    if (length > LONGEST_NAME) {
      throw damaged("a name has " + length + " bytes");
    }
    return Attribute.text(paddedBytes(length));
  }

  private long count() {
    long count = version == 5 ? take(8).getLong() : Integer.toUnsignedLong(take(4).getInt());
    if (count < 0) {
      throw damaged("a count is negative");
    }
    return count;
  }

  private byte[] paddedBytes(long length) {
    ByteBuffer source = take(padded(length));
    byte[] bytes = new byte[(int) length];
    source.get(bytes).position(source.position() + (int) (-length & 3));
    return bytes;
  }

  private static long padded(long length) {
    return Math.addExact(length, -length & 3);
  }

  /// The header from the next field on, with at least `length` bytes.
  private ByteBuffer take(long length) {
    if (window.remaining() < length) {
      windowStart += window.position();
      long toPageEnd = ArrayIo.PAGE - windowStart % ArrayIo.PAGE;
      long ahead = Math.min(toPageEnd, file.size() - windowStart);
      window = ByteBuffer.wrap(io.bytes(file, windowStart, Math.max(length, ahead)));
    }
    return window;
  }

  private static MalformedFileException damaged(String how) {
    return new MalformedFileException("its header is damaged: " + how);
  }
}
