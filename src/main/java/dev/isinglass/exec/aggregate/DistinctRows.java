package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.hash.KeyTable;
import java.util.List;
import java.util.stream.Stream;

/// Remembers which arguments each group has seen, for an aggregate over DISTINCT values.
public final class DistinctRows {
  private final List<Integer> args;
  private final KeyTable seen;
  private final SelectedBatch candidates;
  private final Vector[] keys;
  private final int[] ids = new int[Batch.CAPACITY];
  private final int[] fresh = new int[Batch.CAPACITY];

  public DistinctRows(List<Integer> args, List<DataType> inputTypes, Memory memory) {
    List<DataType> types =
        Stream.concat(Stream.of(DataType.INTEGER), args.stream().map(inputTypes::get)).toList();
    this.args = args;
    this.seen = new KeyTable(types, memory);
    this.candidates = new SelectedBatch(memory);
    this.keys = new Vector[types.size()];
    keys[0] = new Vector(DataType.INTEGER, memory);
  }

  /// Keeps those of `rows[0..count)` whose arguments are new to their group, and counts them.
  public int keepNew(Batch batch, int[] groupOfRow, int[] rows, int count) {
    keys[0].reset(count);
    for (int i = 0; i < count; i++) {
      keys[0].values().setInt(i, groupOfRow[rows[i]]);
    }
    candidates.select(batch, rows, count);
    for (int index = 0; index < args.size(); index++) {
      keys[index + 1] = candidates.column(args.get(index));
    }
    int before = seen.size();
    seen.insert(keys, count, ids);
    int kept = KeyTable.firstRows(ids, count, before, fresh);
    for (int i = 0; i < kept; i++) {
      rows[i] = rows[fresh[i]];
    }
    return kept;
  }
}
