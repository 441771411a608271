package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Reads an object's attributes, compact or dense.
public final class Hdf5Attributes {
  private Hdf5Attributes() {}

  /// A list of references gives the address of its first object, or -1 if it has none. Attributes
  /// of other types than those, numbers and text are left out.
  public static Map<String, Attribute> of(ObjectHeader object) {
    List<Hdf5Fields> messages = new ArrayList<>(object.all(ObjectHeader.ATTRIBUTE));
    for (Hdf5Fields info : object.all(ObjectHeader.ATTRIBUTE_INFO)) {
      long heapAddress = info.skip((info.skip(1).oneByte() & 1) == 0 ? 0 : 2).address();
      if (heapAddress != Hdf5File.NOWHERE) {
        FractalHeap heap = new FractalHeap(object.file, heapAddress, object.io);
        // A record is the heap's key, flags, and the order in which the attribute was made.
        List<Hdf5Fields> records = new NewBTree(object.file, info.address(), object.io).records();
        records.sort(Comparator.comparingLong(entry -> entry.copy().skip(9).number(4)));
        for (Hdf5Fields entry : records) {
          Hdf5Fields id = entry.take(8);
          if ((entry.oneByte() & ObjectHeader.SHARED) != 0) {
            throw new UnsupportedFeature("is described in HDF5's table of shared messages");
          }
          messages.add(heap.object(id));
        }
      }
    }
    Map<String, Attribute> attributes = new LinkedHashMap<>();
    messages.forEach(message -> read(object, message, attributes));
    return attributes;
  }

  private static void read(ObjectHeader object, Hdf5Fields message, Map<String, Attribute> into) {
    int version = message.oneByte();
    int shared = message.oneByte() & (version == 1 ? 0 : 3);
    int[] sizes = {message.twoBytes(), message.twoBytes(), message.twoBytes()};
    message.skip(version == 3 ? 1 : 0);
    Hdf5Fields[] parts = new Hdf5Fields[sizes.length];
    Arrays.setAll(parts, i -> message.take(sizes[i] + (version == 1 ? -sizes[i] & 7 : 0)));
    Hdf5Type type =
        Hdf5Type.read(
            (shared & 1) == 0 ? parts[1] : object.shared(ObjectHeader.DATATYPE, parts[1]));
    long count =
        Dataspace.read(
                (shared & 2) == 0 ? parts[2] : object.shared(ObjectHeader.DATASPACE, parts[2]))
            .cells();
    if (type instanceof Hdf5Type.Fixed(Element element) && element.equals(Element.CHAR)) {
      into.put(parts[0].text(), Attribute.of(Attribute.text(message.bytes(count))));
    } else if (!(type instanceof Hdf5Type.Other)) {
      List<Object> values = new ArrayList<>();
      while (values.size() < count) {
        object.io.spend(24);
        values.add(value(object, type, message));
      }
      into.put(parts[0].text(), new Attribute(values));
    }
  }

  private static Object value(ObjectHeader object, Hdf5Type type, Hdf5Fields data) {
    if (type instanceof Hdf5Type.Fixed(Element element)) {
      return element.isNumber()
          ? element.number(ByteBuffer.wrap(data.bytes(element.size())))
          : data.take(element.size()).text();
    }
    Hdf5File file = object.file;
    boolean text = type instanceof Hdf5Type.VariableText;
    GlobalHeap.Span span = GlobalHeap.find(file, data, text ? 1 : file.addressSize(), object.io);
    byte[] bytes = object.io.bytes(file.stored(), span.position(), span.length());
    if (text) {
      return Attribute.text(bytes);
    }
    return bytes.length == 0 ? -1L : new Hdf5Fields(file, span.position(), bytes).address();
  }
}
