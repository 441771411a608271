package dev.isinglass.storage.index;

import dev.isinglass.report.Warning;
import dev.isinglass.sdk.Interval;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What the files of a segment have among them: enough to merge a table's schema, and to rule the
/// whole segment out. Everything is in the order of its first appearance.
public record SegmentSummary(
    List<Slot> slots, List<Partition> partitions, List<Grid> grids, List<Warning> warnings) {
  /// A column that some of the files have.
  ///
  /// @param files how many have it
  /// @param firstWithValues null if the bounds show nothing but NULL in all of them
  /// @param pages one for each of the column's measures
  public record Slot(
      StoredColumn column,
      int files,
      String firstPath,
      @Nullable String firstWithValues,
      List<Page> pages) {}

  /// Where the files' bounds of one measure are, and what holds for them all.
  public record Page(Interval hull, long offset, int length, long checksum) {}

  /// Stands for the sound or the damaged files whose paths are equal up to the last `key=value`.
  public record Partition(String firstPath, boolean damaged) {}

  public record Grid(String text, String firstPath) {}

  void write(PageOutput out) {
    out.list(
        slots,
        slot -> {
          slot.column().write(out);
          out.number(slot.files()).text(slot.firstPath()).optionalText(slot.firstWithValues());
          out.list(
              slot.pages(),
              page -> {
                IntervalCodec.write(page.hull(), out);
                out.number(page.offset()).number(page.length()).number(page.checksum());
              });
        });
    out.list(partitions, partition -> out.text(partition.firstPath()).flag(partition.damaged()));
    out.list(grids, grid -> out.text(grid.text()).text(grid.firstPath()));
    FileEntry.writeWarnings(warnings, out);
  }

  static SegmentSummary read(PageInput in) {
    Supplier<Page> page =
        () -> new Page(IntervalCodec.read(in), in.number(), in.count(), in.number());
    return new SegmentSummary(
        in.list(
            () ->
                new Slot(
                    StoredColumn.read(in),
                    in.count(),
                    in.text(),
                    in.optionalText(),
                    in.list(page))),
        in.list(() -> new Partition(in.text(), in.flag())),
        in.list(() -> new Grid(in.text(), in.text())),
        FileEntry.readWarnings(in));
  }
}
