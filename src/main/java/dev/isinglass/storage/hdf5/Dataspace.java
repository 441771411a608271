package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.Slab;
import java.util.List;
import java.util.stream.Stream;

/// The extent of a dataset or an attribute.
///
/// @param limits the most that each axis may grow to; -1 where it is unlimited
/// @param isNull whether it has no value at all, not even a scalar
public record Dataspace(List<Long> lengths, List<Long> limits, boolean isNull) {
  static Dataspace read(Hdf5Fields fields) {
    int version = fields.oneByte();
    int rank = fields.oneByte();
    boolean hasLimits = (fields.oneByte() & 1) != 0;
    boolean isNull = fields.oneByte() == 2 && version > 1;
    fields.skip(version == 1 ? 4 : 0);
    List<Long> lengths = Stream.generate(fields::length).limit(rank).toList();
    List<Long> limits = hasLimits ? Stream.generate(fields::length).limit(rank).toList() : lengths;
    for (int axis = 0; axis < rank; axis++) {
      if (lengths.get(axis) < 0 || Long.compareUnsigned(lengths.get(axis), limits.get(axis)) > 0) {
        throw Hdf5Fields.damaged("dataspace");
      }
    }
    return new Dataspace(lengths, limits, isNull);
  }

  public boolean isUnlimited(int axis) {
    return limits.get(axis) < 0;
  }

  long[] shape() {
    return lengths.stream().mapToLong(Long::longValue).toArray();
  }

  long cells() {
    return isNull ? 0 : Slab.whole(shape()).cells();
  }
}
