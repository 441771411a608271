package dev.isinglass.storage.index;

import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// The bounds of one measure in one file.
///
/// @param whole of all the file's blocks
/// @param blocks empty if each block is like the whole, or if the blocks are too many to index
public record FileBounds(Part whole, List<Part> blocks) {
  /// Some rows.
  ///
  /// @param distinct the number of distinct values if the file states it, and else 0
  public record Part(Interval values, long distinct) {}

  public static FileBounds of(Interval values) {
    return new FileBounds(new Part(values, 0), List.of());
  }

  static FileBounds of(List<Part> blocks) {
    Part first = blocks.getFirst();
    if (blocks.size() == 1 || blocks.stream().allMatch(first::equals)) {
      return new FileBounds(first, List.of());
    }
    Interval hull = blocks.stream().map(Part::values).reduce(Interval::hull).orElseThrow();
    return new FileBounds(new Part(hull, 0), blocks);
  }

  public Part block(int block) {
    return blocks.isEmpty() ? whole : blocks.get(block);
  }

  public FileBounds map(UnaryOperator<Interval> change) {
    UnaryOperator<Part> changed = part -> new Part(change.apply(part.values()), part.distinct());
    return new FileBounds(changed.apply(whole), blocks.stream().map(changed).toList());
  }

  /// What this and other knowledge of the same rows say together.
  FileBounds narrowedBy(FileBounds other) {
    int parts = Math.max(1, Math.max(blocks.size(), other.blocks.size()));
    List<Part> narrowed = new ArrayList<>();
    for (int block = 0; block < parts; block++) {
      Interval values = block(block).values();
      narrowed.add(
          new Part(
              values.intersect(other.block(block).values()).orElse(values),
              block(block).distinct()));
    }
    return of(narrowed);
  }

  byte[] encoded() {
    PageOutput out = new PageOutput();
    Consumer<Part> writer = part -> IntervalCodec.write(part.values(), out.number(part.distinct()));
    writer.accept(whole);
    return out.list(blocks, writer).toBytes();
  }

  static FileBounds decode(byte[] encoded) {
    PageInput in = new PageInput(encoded);
    return new FileBounds(readPart(in), in.list(() -> readPart(in)));
  }

  private static Part readPart(PageInput in) {
    long distinct = in.number();
    return new Part(IntervalCodec.read(in), distinct);
  }
}
