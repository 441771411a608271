package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Vector;

/// Finds ranks among sorted rows, of which each may stand for several.
record SortedValues(GatheredRows rows) implements RankedValues {
  @Override
  public long size() {
    long size = 0;
    for (int place = 0; place < rows.size(); place++) {
      size += rows.count(place);
    }
    return size;
  }

  @Override
  public double fraction() {
    return rows.argument(1).values().getDouble(rows.row(0));
  }

  @Override
  public double number(long rank) {
    return rows.argument(0).values().getDouble(rows.row(placeOf(rank)));
  }

  @Override
  public void append(long rank, Vector out) {
    OrderedAggregates.pick(rows, placeOf(rank), out);
  }

  private int placeOf(long rank) {
    int place = 0;
    for (long through = rows.count(0); through <= rank; through += rows.count(place)) {
      place++;
    }
    return place;
  }
}
