package dev.isinglass.exec.index;

import dev.isinglass.column.Vector;
import dev.isinglass.plan.physical.Nearest;
import dev.isinglass.sdk.Interval;
import org.jspecify.annotations.Nullable;

/// The order of a nearest search, for single distances and for their bounds.
record DistanceOrder(Nearest nearest, Scale scale) {
  /// A place in the order: that of a point, or one that no point of an entry comes before.
  ///
  /// @param tier -1 or 1 for a NULL that comes first or last, since every rank is also a value's
  /// @param row the right row, which breaks ties; 0 where ties are kept
  record Place(long rank, int tier, int row, int entry) implements Comparable<Place> {
    /// Before every other.
    static Place first(int entry) {
      return new Place(Scale.LEAST, -1, 0, entry);
    }

    @Override
    public int compareTo(Place other) {
      if (rank != other.rank) {
        return Long.compare(rank, other.rank);
      }
      return tier != other.tier
          ? Integer.compare(tier, other.tier)
          : Integer.compare(row, other.row);
    }
  }

  DistanceOrder(Nearest nearest) {
    this(nearest, new Scale(nearest.distance().type(), null));
  }

  Place of(Vector distances, int index, int row, int point) {
    return distances.isNull(index)
        ? ofNull(row, point)
        : place(rank(Scale.keyOf(distances, index)), 0, row, point);
  }

  /// The first place that such distances can have, in an entry whose first row is `row`.
  Place first(Interval distances, int row, int entry) {
    boolean onlyNull = !distances.hasValues() && !distances.mayBeNaN();
    if (onlyNull || (distances.mayBeNull() && nearest.nullsFirst())) {
      return ofNull(row, entry);
    }
    boolean nan = distances.mayBeNaN() && (nearest.descending() || !distances.hasValues());
    return place(rank(nan ? Scale.NAN_KEY : bestKey(distances)), 0, row, entry);
  }

  /// The place of an entry within another, about which nothing more is known.
  Place within(Place outer, int row, int entry) {
    return place(outer.rank(), outer.tier(), row, entry);
  }

  /// The distances that do not come after a place; null if that leaves nearly all.
  @Nullable Interval upTo(Place last) {
    long key = rank(last.rank());
    if (last.tier() != 0 || scale.isNaN(key)) {
      return null;
    }
    int nulls = nearest.nullsFirst() ? Scale.NULL : 0;
    return nearest.descending()
        ? scale.interval(key, Scale.GREATEST, nulls | Scale.NAN)
        : scale.interval(Scale.LEAST, key, nulls);
  }

  /// The best ordinary value among some distances; null if there is none.
  @Nullable Interval best(Interval distances) {
    long key = bestKey(distances);
    return distances.hasValues() ? scale.interval(key, key, 0) : null;
  }

  private long bestKey(Interval distances) {
    return nearest.descending() ? scale.high(distances) : scale.low(distances);
  }

  private Place ofNull(int row, int entry) {
    return nearest.nullsFirst()
        ? place(Scale.LEAST, -1, row, entry)
        : place(Scale.GREATEST, 1, row, entry);
  }

  private Place place(long rank, int tier, int row, int entry) {
    return new Place(rank, tier, nearest.withTies() ? 0 : row, entry);
  }

  /// Its own inverse.
  private long rank(long key) {
    return nearest.descending() ? ~key : key;
  }
}
