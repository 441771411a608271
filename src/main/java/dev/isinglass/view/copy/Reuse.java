package dev.isinglass.view.copy;

import dev.isinglass.column.Field;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredCopy.Input;
import dev.isinglass.view.store.StoredCopy.Part;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a refresh can use of the old version of a copy.
///
/// @param obstacle why it can use nothing
record Reuse(List<Part> parts, StoredCopy.@Nullable Ledger ledger, @Nullable String obstacle) {
  static final Reuse NOTHING = new Reuse(List.of(), null, null);

  /// A search reads some pages of each run. At this many, the smaller half are sorted into one.
  private static final int MOST_RUNS = 16;

  /// @param inputs those of the query as it is now planned
  static Reuse of(StoredCopy old, List<Input> inputs, StoredCopy.Typing typing, CopyFiles copies) {
    StoredCopy.Ledger ledger = old.ledger();
    if (ledger == null || !butForFiles(old.inputs()).equals(butForFiles(inputs))) {
      return nothing("a view, function or plugin that the query uses has changed");
    }
    if (!agree(ledger.typing(), typing)) {
      return nothing("the table's columns have changed");
    }
    return copies.isWhole(old) && SourceLedger.isSound(copies.folder().resolve(ledger.file()))
        ? new Reuse(old.parts(), ledger, null)
        : nothing("files of the copy are missing or damaged");
  }

  static StoredCopy.Typing typing(Scan scan, PlanNode plan) {
    Map<String, String> table = new TreeMap<>();
    scan.table()
        .schema()
        .fields()
        .forEach(field -> table.put(field.name(), field.type().toString()));
    return new StoredCopy.Typing(
        table,
        scan.schema().names().stream().sorted().toList(),
        plan.schema().fields().stream().map(Field::toString).toList());
  }

  int nextRun() {
    return parts.stream().mapToInt(Part::run).max().orElse(-1) + 1;
  }

  /// Tells the parts that stay as they are from those whose rows are sorted again.
  ///
  /// @param gone the numbers of the files that have been changed or removed
  Predicate<Part> staying(BitSet gone) {
    Map<Integer, Long> runs =
        parts.stream()
            .collect(
                Collectors.groupingBy(Part::run, TreeMap::new, Collectors.summingLong(Part::rows)));
    List<Integer> merged =
        runs.keySet().stream()
            .sorted(Comparator.comparingLong(run -> runs.getOrDefault(run, 0L)))
            .limit(runs.size() < MOST_RUNS ? 0 : MOST_RUNS / 2)
            .toList();
    return part -> {
      int firstGone = gone.nextSetBit(part.firstSource());
      return part.rows() > 0
          && !merged.contains(part.run())
          && (firstGone < 0 || firstGone > part.lastSource());
    };
  }

  /// A column that the query does not use may come and go. Its type may not change, since folding
  /// may have left the query with that type and without the column.
  private static boolean agree(StoredCopy.Typing old, StoredCopy.Typing now) {
    return old.read().equals(now.read())
        && old.made().equals(now.made())
        && old.table().entrySet().stream()
            .allMatch(
                it -> it.getValue().equals(now.table().getOrDefault(it.getKey(), it.getValue())));
  }

  private static Set<Object> butForFiles(List<Input> inputs) {
    return inputs.stream()
        .map(input -> input.table() == null ? input : input.table())
        .collect(Collectors.toSet());
  }

  private static Reuse nothing(String obstacle) {
    return new Reuse(List.of(), null, obstacle);
  }
}
