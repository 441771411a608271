package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import java.util.Optional;
import java.util.stream.IntStream;

/// Looks entries up by number in HDF5's fixed and extensible arrays. Both keep many entries in
/// pages, and mark in a bitmap which pages were written.
final class ChunkArrays {
  private static final int CHECKSUM = 4;

  private ChunkArrays() {}

  static Optional<Hdf5Fields> fixed(Hdf5File file, long address, long number, ArrayIo io) {
    Hdf5Fields header =
        file.checked(address, "FAHD", 8L + file.lengthSize() + file.addressSize(), io).skip(2);
    int size = header.oneByte();
    long perPage = 1L << header.oneByte();
    long count = header.length();
    long block = header.address();
    if (block == Hdf5File.NOWHERE) {
      return Optional.empty();
    }
    long prefix = 6L + file.addressSize();
    if (count <= perPage) {
      return item(file.checked(block, "FADB", prefix + count * size, io), prefix - 4, number, size);
    }
    long bitmap = Math.ceilDiv(Math.ceilDiv(count, perPage), 8);
    Hdf5Fields written = file.checked(block, "FADB", prefix + bitmap, io).skip(prefix - 4);
    return isSet(written, number / perPage)
        ? paged(file, block + prefix + bitmap + CHECKSUM, count, perPage, number, size, io)
        : Optional.empty();
  }

  /// The first entries lie in an index block. Later ones lie in ranks of data blocks, each rank
  /// with twice the entries of the one before; the first ranks' blocks are listed in the index
  /// block, and the others' in a block for each rank.
  static Optional<Hdf5Fields> extensible(Hdf5File file, long address, long number, ArrayIo io) {
    int pointer = file.addressSize();
    Hdf5Fields header =
        file.checked(address, "EAHD", 12 + 6L * file.lengthSize() + pointer, io).skip(2);
    int size = header.oneByte();
    int numberBits = header.oneByte();
    long inIndex = header.oneByte();
    long smallestBlock = header.oneByte();
    int fewestPointers = header.oneByte();
    long perPage = 1L << header.oneByte();
    long indexAddress = header.skip(6L * file.lengthSize()).address();
    if (indexAddress == Hdf5File.NOWHERE) {
      return Optional.empty();
    }
    int listedRanks = 2 * Hdf5Fields.log2(fewestPointers);
    long listedBlocks = 2L * (fewestPointers - 1);
    long otherRanks = 1L + numberBits - Hdf5Fields.log2(smallestBlock) - listedRanks;
    long indexLength = 6 + pointer + inIndex * size + (listedBlocks + otherRanks) * pointer;
    Hdf5Fields index = file.checked(indexAddress, "EAIB", indexLength, io).skip(2L + pointer);
    if (number < inIndex) {
      return item(index, 0, number, size);
    }
    index.skip(inIndex * size);

    int rank = Hdf5Fields.log2((number - inIndex) / smallestBlock + 1);
    long inRank = number - inIndex - ((1L << rank) - 1) * smallestBlock;
    long perBlock = smallestBlock << ((rank + 1) / 2);
    long pages = perBlock > perPage ? perBlock / perPage : 0;
    long prefix = 6L + pointer + Math.ceilDiv(numberBits, 8);
    long block;
    if (rank < listedRanks) {
      long before = IntStream.range(0, rank).mapToLong(earlier -> 1L << (earlier / 2)).sum();
      block = index.skip((before + inRank / perBlock) * pointer).address();
    } else {
      long rankAddress = index.skip((listedBlocks + rank - listedRanks) * pointer).address();
      if (rankAddress == Hdf5File.NOWHERE) {
        return Optional.empty();
      }
      long blocks = 1L << (rank / 2);
      long bitmap = blocks * Math.ceilDiv(pages, 8);
      Hdf5Fields list =
          file.checked(rankAddress, "EASB", prefix + bitmap + blocks * pointer, io)
              .skip(prefix - 4);
      if (pages > 0 && !isSet(list.copy(), inRank / perPage)) {
        return Optional.empty();
      }
      block = list.skip(bitmap + inRank / perBlock * pointer).address();
    }
    if (block == Hdf5File.NOWHERE) {
      return Optional.empty();
    }
    long inBlock = inRank % perBlock;
    return pages == 0
        ? item(file.checked(block, "EADB", prefix + perBlock * size, io), prefix - 4, inBlock, size)
        : paged(file, block + prefix + CHECKSUM, perBlock, perPage, inBlock, size, io);
  }

  private static Optional<Hdf5Fields> paged(
      Hdf5File file, long first, long count, long perPage, long number, int size, ArrayIo io) {
    long page = number / perPage;
    long length = Math.min(perPage, count - page * perPage) * size;
    Hdf5Fields entries = file.checked(first + page * (perPage * size + CHECKSUM), "", length, io);
    return item(entries, 0, number % perPage, size);
  }

  private static Optional<Hdf5Fields> item(Hdf5Fields block, long prefix, long number, int size) {
    return Optional.of(block.skip(prefix + number * size).take(size));
  }

  private static boolean isSet(Hdf5Fields bitmap, long bit) {
    return (bitmap.skip(bit / 8).oneByte() & 0x80 >>> bit % 8) != 0;
  }
}
