package dev.isinglass.sql.algebra;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Collects relations that are to be computed once, however many parts of a plan read them.
public final class Stores {
  private record Definition(LogicalStore store, LogicalNode rows) {}

  private final List<Definition> definitions = new ArrayList<>();

  /// What to put in the relation's place; it gives the same columns.
  ///
  /// @param rows reads no outer query's column
  public LogicalStoreScan share(LogicalNode rows) {
    LogicalStore store = rows.workspace().newStore(false, Properties.canFail(rows));
    definitions.add(new Definition(store, rows));
    return new LogicalStoreScan(rows.workspace(), store, rows.outputs(), rows.outputs());
  }

  public void addAll(Stores other) {
    definitions.addAll(other.definitions);
  }

  /// The plan, together with those of the shared relations that it reads.
  public LogicalNode around(LogicalNode body) {
    LogicalNode plan = body;
    Set<LogicalStore> read = new HashSet<>();
    readers(body).forEach(reader -> read.add(reader.store()));
    for (Definition definition : definitions.reversed()) {
      if (read.contains(definition.store)) {
        plan = new LogicalShare(definition.store, definition.rows, plan);
        readers(definition.rows).forEach(reader -> read.add(reader.store()));
      }
    }
    return plan;
  }

  /// The nodes of a plan that read any store.
  static List<LogicalStoreScan> readers(LogicalNode plan) {
    List<LogicalStoreScan> readers = new ArrayList<>();
    Deque<LogicalNode> pending = new ArrayDeque<>(List.of(plan));
    while (!pending.isEmpty()) {
      LogicalNode node = pending.pop();
      if (node instanceof LogicalStoreScan reader) {
        readers.add(reader);
      }
      pending.addAll(node.inputs());
    }
    return readers;
  }
}
