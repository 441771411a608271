package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Evaluates an expression of one text column once for each dictionary entry, and remembers the
/// results for as long as the dictionary stays. An entry is evaluated when a row first uses it, so
/// one that no row uses raises no error. NULL counts as one more entry, after the last.
final class DictionaryEvaluator implements Evaluator, PartialEvaluator {
  private static final int UNKNOWN = -1;
  private static final long REMEMBERED_BYTES = 16 << 20;

  private final int column;
  private final Evaluator evaluator;
  private final PartialEvaluator plain;

  /// For each entry, where in `results` its value is.
  private final Buffer slots;
  private final Vector results;

  /// Text results without their NULLs, to serve as a dictionary.
  private final Vector texts;
  private final Vector fresh;
  private final Vector out;
  private final RowList scratch = new RowList();
  private final RowList freshCodes = new RowList();
  private long identity;
  private int[] positions = RowList.all(0);

  DictionaryEvaluator(Expr expr, Expr.Column column, Evaluator evaluator, Memory memory) {
    this.column = column.index();
    this.evaluator = evaluator;
    this.plain = new GatheringEvaluator(expr, evaluator, memory);
    this.slots = memory.buffer();
    this.results = new Vector(expr.type(), memory);
    this.texts = new Vector(expr.type(), memory);
    this.fresh = new Vector(column.type(), memory);
    this.out = new Vector(expr.type(), memory);
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    if (size == 0 || batch.column(column).dictionary() == null) {
      return evaluator.evaluate(batch);
    }
    int known = results.size();
    evaluate(batch, RowList.all(size), size);
    // Whoever caches by dictionary starts again each time it grows, which pays only while small.
    if (out.layout() == Layout.BYTES && (results.size() == known || results.size() <= size)) {
      return asCodes(size);
    }
    Copy.gather(results, positions, size, out);
    return out;
  }

  @Override
  public Vector evaluate(Batch batch, int[] rows, int count) {
    Vector codes = batch.column(column);
    Vector entries = codes.dictionary();
    if (entries == null) {
      Vector values = plain.evaluate(batch, rows, count);
      positions = plain.positions();
      return values;
    }
    if (entries.identity() != identity
        || (results.layout() == Layout.BYTES && results.byteSize() > REMEMBERED_BYTES)) {
      identity = entries.identity();
      long bytes = 4L * (entries.size() + 1);
      slots.reset(bytes).fill(0, bytes, UNKNOWN);
      results.clear();
      texts.clear();
    }
    positions = scratch.room(count);
    if (!lookUp(codes, entries.size(), rows, count)) {
      learn(codes, entries.size(), rows, count);
    }
    return results;
  }

  @Override
  public int[] positions() {
    return positions;
  }

  /// Fills in the positions, and says whether all were known.
  private boolean lookUp(Vector codes, int nullEntry, int[] rows, int count) {
    if (!codes.mayHaveNulls()) {
      return lookUp(codes.values(), slots, rows, count, positions);
    }
    int signs = 0;
    for (int i = 0; i < count; i++) {
      positions[i] = slots.getInt(entry(codes, nullEntry, rows[i]));
      signs |= positions[i];
    }
    return signs >= 0;
  }

  private static boolean lookUp(Buffer codes, Buffer slots, int[] rows, int count, int[] out) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int slot = slots.getInt(codes.getInt(rows[i]));
      out[i] = slot;
      signs |= slot;
    }
    return signs >= 0;
  }

  private static int entry(Vector codes, int nullEntry, int row) {
    return codes.isNull(row) ? nullEntry : codes.values().getInt(row);
  }

  private void learn(Vector codes, int nullEntry, int[] rows, int count) {
    int[] firstUses = freshCodes.room(count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (positions[i] != UNKNOWN) {
        continue;
      }
      int entry = entry(codes, nullEntry, rows[i]);
      if (slots.getInt(entry) == UNKNOWN) {
        slots.setInt(entry, results.size() + found);
        firstUses[found++] = rows[i];
      }
      positions[i] = slots.getInt(entry);
    }
    // Should an entry fail, the slots point at results that never came.
    long learning = identity;
    identity = 0;
    Copy.gather(codes, firstUses, found, fresh);
    Copy.append(evaluator.evaluate(new Entries(fresh)), 0, found, results);
    identity = learning;
  }

  private Vector asCodes(int size) {
    for (int slot = texts.size(); slot < results.size(); slot++) {
      texts.appendBytes(
          results.text(), results.start(slot), results.end(slot) - results.start(slot));
    }
    out.resetCodes(size, texts);
    MemorySegment.copy(
        positions, 0, out.values().segment(), ValueLayout.JAVA_INT_UNALIGNED, 0, size);
    for (int row = 0; row < size && results.mayHaveNulls(); row++) {
      if (results.isNull(positions[row])) {
        out.setNull(row);
      }
    }
    return out;
  }

  /// A batch of the one column that the expression reads.
  record Entries(Vector values) implements Batch {
    @Override
    public int size() {
      return values.size();
    }

    @Override
    public Vector column(int index) {
      return values;
    }
  }
}
