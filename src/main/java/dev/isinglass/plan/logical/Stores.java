package dev.isinglass.plan.logical;

import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.physical.Store;
import java.util.ArrayList;
import java.util.List;

/// Collects relations that are to be computed once, however many parts of a plan read them.
public final class Stores {
  private record Definition(Store store, Relation rows) {}

  private final Workspace workspace;
  private final List<Definition> definitions = new ArrayList<>();

  public Stores(Workspace workspace) {
    this.workspace = workspace;
  }

  /// What to put in the relation's place; it gives the same columns.
  ///
  /// @param rows reads no outer query's column
  public Stored share(Relation rows) {
    Store store = workspace.newStore(false, Properties.canFail(rows));
    definitions.add(new Definition(store, rows));
    return new Stored(store, rows.outputs(), rows.outputs());
  }

  /// The plan that reads the shared relations, together with them.
  public Relation around(Relation body) {
    Relation plan = body;
    for (Definition definition : definitions.reversed()) {
      plan = new With(definition.store, definition.rows, plan);
    }
    return plan;
  }

  /// The nodes of a plan that read the store.
  public static List<Stored> readers(Relation plan, Store store) {
    return plan instanceof Stored stored && stored.store().equals(store)
        ? List.of(stored)
        : plan.inputs().stream().flatMap(input -> readers(input, store).stream()).toList();
  }
}
