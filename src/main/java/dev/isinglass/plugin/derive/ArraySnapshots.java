package dev.isinglass.plugin.derive;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// The arrays that a formula takes for constant. Java has no constant arrays, so a hook checks
/// that they still hold what they did, and is silent once one does not.
@SuppressWarnings("ReferenceEquality") // An object's own equals may overlook what the body reads.
final class ArraySnapshots {
  private static final int LONGEST = 4_096;

  private record Snapshot(Object array, Object copy) {}

  private final List<Snapshot> snapshots = new ArrayList<>();

  /// The array as it was when first read.
  Object copyOf(Object array) {
    for (Snapshot snapshot : snapshots) {
      if (snapshot.array() == array) {
        return snapshot.copy();
      }
    }
    int length = Array.getLength(array);
    if (length > LONGEST) {
      throw new Underivable("reads an array of more than " + LONGEST + " elements");
    }
    Object copy = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    snapshots.add(new Snapshot(array, copy));
    return copy;
  }

  boolean unchanged() {
    for (int index = 0; index < snapshots.size(); index++) {
      Snapshot snapshot = snapshots.get(index);
      if (!same(snapshot.array(), snapshot.copy())) {
        return false;
      }
    }
    return true;
  }

  private static boolean same(Object array, Object copy) {
    if (!(array instanceof Object[] objects && copy instanceof Object[] earlier)) {
      return Objects.deepEquals(array, copy);
    }
    for (int index = 0; index < objects.length; index++) {
      if (objects[index] != earlier[index]) {
        return false;
      }
    }
    return true;
  }
}
