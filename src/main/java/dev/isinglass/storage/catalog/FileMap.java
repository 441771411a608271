package dev.isinglass.storage.catalog;

import dev.isinglass.report.FileBoxes;
import dev.isinglass.report.FileBoxes.Box;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.catalog.TableBounds.Subject;
import dev.isinglass.storage.index.FileBounds;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.Total;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Makes the [FileBoxes] of one scan from the index. Of a large table it decodes only the segments
/// that were partly read, so a million files cost little more than a thousand.
final class FileMap {
  /// With more files than this to a box, a segment's summary stands for its files.
  private static final int FINEST_BY_FILE = 16;

  private final TableVersion table;
  private final IndexSnapshot files;
  private final Subject longitude;
  private final Subject latitude;
  private final BitSet read;

  /// @param read the files, by their numbers
  FileMap(TableVersion table, int longitude, int latitude, BitSet read) {
    this.table = table;
    this.files = table.files();
    this.longitude = new Subject(longitude, List.of());
    this.latitude = new Subject(latitude, List.of());
    this.read = read;
  }

  FileBoxes boxes() {
    long all = files.total(Total.SOUND_FILES);
    List<Box> opened = gather(/* wereRead= */ true, read.cardinality());
    List<Box> skipped = gather(/* wereRead= */ false, all - read.cardinality());
    return new FileBoxes(
        table.merge().schema().name(longitude.column()),
        table.merge().schema().name(latitude.column()),
        opened,
        skipped,
        all - filesIn(opened) - filesIn(skipped));
  }

  private static long filesIn(List<Box> boxes) {
    return boxes.stream().mapToLong(Box::files).sum();
  }

  private List<Box> gather(boolean wereRead, long count) {
    Runs runs = new Runs(Math.ceilDiv(count, FileBoxes.MOST));
    TableBounds bounds = table.bounds();
    for (int segment = 0; segment < files.segments().size(); segment++) {
      long sound = files.segments().get(segment).total(Total.SOUND_FILES);
      int opened = read.get(files.firstEntry(segment), files.firstEntry(segment + 1)).cardinality();
      long wanted = wereRead ? opened : sound - opened;
      if (wanted == sound && runs.length > FINEST_BY_FILE) {
        runs.add(bounds.ofNode(0, segment, longitude), bounds.ofNode(0, segment, latitude), sound);
      } else if (wanted > 0) {
        addFiles(segment, wereRead, runs);
      }
    }
    return List.copyOf(runs.boxes);
  }

  private void addFiles(int segment, boolean wereRead, Runs runs) {
    List<FileEntry> entries = files.segments().get(segment).files().entries();
    List<FileBounds> across = table.bounds().ofSegment(segment, longitude).byFile();
    List<FileBounds> down = table.bounds().ofSegment(segment, latitude).byFile();
    for (int file = 0; file < entries.size(); file++) {
      if (entries.get(file).isSound() && read.get(files.firstEntry(segment) + file) == wereRead) {
        runs.add(across.get(file).whole().values(), down.get(file).whole().values(), 1);
      }
    }
  }

  /// Boxes of at least `length` files each, but for the last.
  private static final class Runs {
    final long length;
    final List<Box> boxes = new ArrayList<>();

    Runs(long length) {
      this.length = length;
    }

    void add(Interval across, Interval down, long files) {
      if (!isWithin(across, 720) || !isWithin(down, 90)) {
        return;
      }
      Box box =
          new Box(
              across.lowDouble(), down.lowDouble(), across.highDouble(), down.highDouble(), files);
      boolean joins = !boxes.isEmpty() && boxes.getLast().files() < length;
      boxes.add(joins ? boxes.removeLast().hull(box) : box);
    }

    private static boolean isWithin(Interval degrees, double limit) {
      return degrees.hasValues() && degrees.lowDouble() >= -limit && degrees.highDouble() <= limit;
    }
  }
}
