package dev.isinglass.storage.index;

import dev.isinglass.report.Warnings;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.index.SegmentSummary.Grid;
import dev.isinglass.storage.index.SegmentSummary.Page;
import dev.isinglass.storage.index.SegmentSummary.Partition;
import dev.isinglass.storage.index.SegmentSummary.Slot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Lays out the bytes of a [Segment].
final class SegmentWriter {
  /// Of the files of a usual segment.
  static final int WEIGHT = 1024;

  private final Map<StoredColumn, OpenSlot> slots = new LinkedHashMap<>();
  private final Map<List<Integer>, Integer> variants = new LinkedHashMap<>();
  private final Map<List<?>, Partition> partitions = new LinkedHashMap<>();
  private final Map<String, Grid> grids = new LinkedHashMap<>();
  private final Warnings warnings = new Warnings();

  /// The files that have one column, with their bounds. Equal bounds are stored once.
  private static final class OpenSlot {
    final int position;
    final List<Integer> files = new ArrayList<>();
    final List<List<byte[]>> measures;

    OpenSlot(int position, StoredColumn column) {
      this.position = position;
      this.measures = column.measures().stream().<List<byte[]>>map(_ -> new ArrayList<>()).toList();
    }
  }

  private SegmentWriter() {}

  /// @param files by path; at least one
  static Segment write(List<IndexedFile> files, PageCache cache) {
    SegmentWriter writer = new SegmentWriter();
    int[] variantOf = new int[files.size()];
    Arrays.setAll(variantOf, file -> writer.add(file, files.get(file)));
    List<FileEntry> entries = files.stream().map(IndexedFile::entry).toList();

    PageOutput body = new PageOutput();
    List<Slot> slots = new ArrayList<>();
    writer.slots.forEach((column, slot) -> slots.add(close(column, slot, entries, body)));
    PageOutput summary = new PageOutput();
    new SegmentSummary(
            slots,
            List.copyOf(writer.partitions.values()),
            List.copyOf(writer.grids.values()),
            writer.warnings.list())
        .write(summary);
    PageOutput listed = new PageOutput();
    List<int[]> variants =
        writer.variants.keySet().stream()
            .map(variant -> variant.stream().mapToInt(Integer::intValue).toArray())
            .toList();
    new SegmentFiles(entries, variants, variantOf).write(listed);

    PageOutput head = new PageOutput();
    for (Total total : Total.values()) {
      head.number(entries.stream().mapToLong(total::of).sum());
    }
    head.text(entries.getFirst().path()).text(entries.getLast().path());
    head.bytes(summary.compressed()).bytes(listed.compressed());
    return Segment.unsaved(head.toBytes(), body.toBytes(), cache);
  }

  /// Returns the file's variant.
  private int add(int position, IndexedFile file) {
    FileEntry entry = file.entry();
    String path = entry.path();
    if (entry.isData()) {
      int lastKey = path.lastIndexOf('=', path.lastIndexOf('/'));
      String folders = lastKey < 0 ? "" : path.substring(0, path.indexOf('/', lastKey));
      boolean damaged = entry.damage() != null;
      partitions.putIfAbsent(List.of(folders, damaged), new Partition(path, damaged));
    }
    String grid = entry.contents().grid();
    if (grid != null) {
      grids.putIfAbsent(grid, new Grid(grid, path));
    }
    entry.contents().warnings().forEach(warnings::add);

    List<Integer> variant = new ArrayList<>(file.columns().size());
    Iterator<byte[]> bounds = file.bounds().iterator();
    for (StoredColumn column : file.columns()) {
      OpenSlot slot = slots.computeIfAbsent(column, _ -> new OpenSlot(slots.size(), column));
      slot.files.add(position);
      slot.measures.forEach(measure -> measure.add(bounds.next()));
      variant.add(slot.position);
    }
    return variants.computeIfAbsent(variant, _ -> variants.size());
  }

  private static Slot close(
      StoredColumn column, OpenSlot slot, List<FileEntry> entries, PageOutput body) {
    List<Page> pages =
        slot.measures.stream().map(bounds -> page(slot.files, bounds, body)).toList();
    List<byte[]> values = slot.measures.getFirst();
    String firstWithValues =
        IntStream.range(0, values.size())
            .filter(index -> column.unreadable() || hasValues(values.get(index)))
            .mapToObj(index -> entries.get(slot.files.get(index)).path())
            .findFirst()
            .orElse(null);
    String firstPath = entries.get(slot.files.getFirst()).path();
    return new Slot(column, slot.files.size(), firstPath, firstWithValues, pages);
  }

  private static boolean hasValues(byte[] bounds) {
    Interval values = FileBounds.decode(bounds).whole().values();
    return values.hasValues() || values.mayBeNaN();
  }

  /// The distinct bounds, and then for each file its distance from the last and its bounds' number.
  private static Page page(List<Integer> files, List<byte[]> bounds, PageOutput body) {
    Map<ByteBuffer, Integer> codes = new HashMap<>();
    List<byte[]> distinct = new ArrayList<>();
    PageOutput uses = new PageOutput().number(files.size());
    for (int index = 0; index < files.size(); index++) {
      int code = codes.computeIfAbsent(ByteBuffer.wrap(bounds.get(index)), _ -> distinct.size());
      if (code == distinct.size()) {
        distinct.add(bounds.get(index));
      }
      uses.number(files.get(index) - (index == 0 ? 0L : files.get(index - 1))).number(code);
    }
    PageOutput out = new PageOutput();
    byte[] packed = out.list(distinct, out::bytes).raw(uses.toBytes()).compressed();
    Interval hull =
        distinct.stream()
            .map(encoded -> FileBounds.decode(encoded).whole().values())
            .reduce(Interval::hull)
            .orElseThrow();
    Page page = new Page(hull, body.size(), packed.length, PageInput.checksum(packed));
    body.raw(packed);
    return page;
  }
}
