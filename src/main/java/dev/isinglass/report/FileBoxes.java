package dev.isinglass.report;

import java.util.List;

/// Where on the map a scan's files lie, by the bounds of their coordinates.
///
/// @param longitude the name of the table's column, like `latitude`
/// @param read at most [#MOST] boxes, like `skipped`
/// @param unplaced the files in no box, since their coordinates have no known bounds in degrees
public record FileBoxes(
    String longitude, String latitude, List<Box> read, List<Box> skipped, long unplaced) {
  public static final int MOST = 512;

  /// Holds the positions of one file, or of several that are neighbours by path.
  public record Box(double west, double south, double east, double north, long files) {
    public Box hull(Box other) {
      return new Box(
          Math.min(west, other.west),
          Math.min(south, other.south),
          Math.max(east, other.east),
          Math.max(north, other.north),
          files + other.files);
    }
  }
}
