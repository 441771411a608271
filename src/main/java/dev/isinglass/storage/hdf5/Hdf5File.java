package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// An HDF5 file, as its superblock describes it.
///
/// @param base what addresses count from
/// @param root the address of the root group
public record Hdf5File(StoredFile stored, long base, int addressSize, int lengthSize, long root) {
  /// The address of what was never written.
  static final long NOWHERE = -1;

  private static final byte[] SIGNATURE = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1A, '\n'};

  /// Empty if the file is not HDF5.
  public static Optional<Hdf5File> open(StoredFile file, ArrayIo io) {
    // Other data may come first.
    for (long at = 0; at + SIGNATURE.length <= file.size(); at = Math.max(512, 2 * at)) {
      if (Arrays.equals(io.bytes(file, at, SIGNATURE.length), SIGNATURE)) {
        return Optional.of(superblock(file, at, io));
      }
    }
    return Optional.empty();
  }

  private static Hdf5File superblock(StoredFile stored, long base, ArrayIo io) {
    byte[] head = io.bytes(stored, base, 16);
    int version = head[8];
    int sizes = version < 2 ? 13 : 9;
    Hdf5File file = new Hdf5File(stored, base, head[sizes], head[sizes + 1], NOWHERE);
    if (version < 0 || version > 3) {
      throw new MalformedFileException("its HDF5 superblock has the unknown version " + version);
    }
    if (!Set.of(2, 4, 8).containsAll(List.of(file.addressSize, file.lengthSize))) {
      throw Hdf5Fields.damaged("superblock");
    }
    Hdf5Fields fields =
        version < 2
            ? file.at(24 + 4L * version, 5L * file.addressSize + file.lengthSize, io)
            : file.at(0, 16 + 4L * file.addressSize, io).verified("superblock").skip(12);
    long end = fields.skip(2L * file.addressSize).address();
    if (end > stored.size()) {
      throw new MalformedFileException(
          "it is cut short: it has %d of its %d bytes".formatted(stored.size(), end));
    }
    long root = fields.skip(version < 2 ? file.addressSize + file.lengthSize : 0).address();
    return new Hdf5File(stored, base, file.addressSize, file.lengthSize, root);
  }

  Hdf5Fields at(long address, long length, ArrayIo io) {
    return new Hdf5Fields(this, position(address), io.bytes(stored, position(address), length));
  }

  /// A structure of `length` bytes and a checksum, after its signature. It is checked only once
  /// for many look-ups.
  ///
  /// @param signature empty if it has none
  Hdf5Fields checked(long address, String signature, long length, ArrayIo io) {
    Hdf5Fields fields =
        io.remember(
            stored,
            address,
            Hdf5Fields.class,
            () -> at(address, length + 4, io).verified(signature + " block"),
            Hdf5Fields::remaining);
    return fields.copy().expect(signature);
  }

  /// In the file.
  long position(long address) {
    if (address < 0) {
      throw Hdf5Fields.damaged("address");
    }
    return base + address;
  }
}
