package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/// The messages that describe a group, a dataset or a named type, in either version of the header.
public final class ObjectHeader {
  static final int DATASPACE = 1;
  static final int LINK_INFO = 2;
  static final int DATATYPE = 3;
  static final int OLD_FILL = 4;
  static final int FILL = 5;
  static final int LINK = 6;
  static final int EXTERNAL_FILES = 7;
  static final int LAYOUT = 8;
  static final int FILTERS = 11;
  static final int ATTRIBUTE = 12;
  private static final int CONTINUATION = 16;
  static final int SYMBOL_TABLE = 17;
  static final int ATTRIBUTE_INFO = 21;

  static final int SHARED = 2;

  final Hdf5File file;
  final ArrayIo io;
  private final List<Message> messages = new ArrayList<>();

  private record Message(int type, int flags, Hdf5Fields body) {}

  public ObjectHeader(Hdf5File file, long address, ArrayIo io) {
    this.file = file;
    this.io = io;
    Hdf5Fields start = file.at(address, 6, io);
    boolean old = start.copy().oneByte() == 1;
    int flags = old ? 0 : start.expect("OHDR").skip(1).oneByte();
    Deque<Hdf5Fields> blocks = new ArrayDeque<>();
    if (old) {
      blocks.add(file.at(address + 16, file.at(address + 8, 4, io).number(4), io));
    } else {
      int sizeAt = 6 + ((flags & 32) == 0 ? 0 : 16) + ((flags & 16) == 0 ? 0 : 4);
      int width = 1 << (flags & 3);
      long size = file.at(address + sizeAt, width, io).number(width);
      blocks.add(
          file.at(address, sizeAt + width + size + 4, io)
              .verified("object header")
              .skip(sizeAt + width));
    }
    int prefix = old ? 8 : (flags & 4) == 0 ? 4 : 6;
    while (!blocks.isEmpty()) {
      for (Hdf5Fields block = blocks.remove(); block.remaining() >= prefix; ) {
        Hdf5Fields head = block.take(prefix);
        int type = (int) head.number(old ? 2 : 1);
        Hdf5Fields body = block.take(head.twoBytes());
        io.spend(64);
        if (type == CONTINUATION) {
          Hdf5Fields next = file.at(body.address(), body.length(), io);
          blocks.add(old ? next : next.verified("object header").expect("OCHK"));
        } else {
          messages.add(new Message(type, head.oneByte(), body));
        }
      }
    }
  }

  public boolean isGroup() {
    return has(LINK_INFO) || has(SYMBOL_TABLE);
  }

  public boolean isDataset() {
    return has(LAYOUT);
  }

  /// A type with a name of its own, which holds no data.
  public boolean isType() {
    return has(DATATYPE) && !has(DATASPACE);
  }

  boolean has(int type) {
    return messages.stream().anyMatch(message -> message.type() == type);
  }

  List<Hdf5Fields> all(int type) {
    return messages.stream()
        .filter(message -> message.type() == type)
        .map(
            message ->
                (message.flags() & SHARED) == 0
                    ? message.body().copy()
                    : shared(type, message.body().copy()))
        .toList();
  }

  Optional<Hdf5Fields> find(int type) {
    return all(type).stream().findFirst();
  }

  Hdf5Fields get(int type) {
    return find(type).orElseThrow(() -> Hdf5Fields.damaged("object header"));
  }

  /// The message that a reference to another header stands for, such as a committed type.
  Hdf5Fields shared(int type, Hdf5Fields reference) {
    int version = reference.oneByte();
    if (reference.oneByte() == 1 && version == 3) {
      throw new UnsupportedFeature("is described in HDF5's table of shared messages");
    }
    long address = reference.skip(version == 1 ? 6 + file.lengthSize() : 0).address();
    return new ObjectHeader(file, address, io)
        .messages.stream()
            .filter(message -> message.type() == type && (message.flags() & SHARED) == 0)
            .findFirst()
            .orElseThrow(() -> Hdf5Fields.damaged("shared message"))
            .body();
  }
}
