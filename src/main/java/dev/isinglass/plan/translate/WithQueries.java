package dev.isinglass.plan.translate;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.subquery.Repeatability;
import dev.isinglass.sql.algebra.LogicalRecursion;
import dev.isinglass.sql.algebra.LogicalWithQuery;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;

/// Translates WITH queries. One that is read several times is computed once if two runs could
/// differ, or if it aggregates all that it reads. Any other is written out at each use, where
/// filters, hooks and joins reach its scans.
final class WithQueries {
  /// Stored rows, and the column of their definition that stands for each field.
  private record Shared(Store store, List<Column> fields) {}

  private final Translator translator;
  private final IdentityHashMap<RelNode, Shared> shared = new IdentityHashMap<>();
  private int openSteps;

  WithQueries(Translator translator) {
    this.translator = translator;
  }

  Translated use(LogicalWithQuery query) {
    Shared known = shared.get(query);
    if (known != null) {
      return read(known);
    }
    Translated translated = translator.translate(query.getInput(), translator.queryStores());
    Relation rows = translated.relation();
    boolean recursive = query.getInput() instanceof LogicalRecursion;
    if (!recursive && query.uses() < 2 && openSteps == 0) {
      return translated;
    }
    if (!recursive && !Properties.standsAlone(rows)) {
      if (query.uses() > 1 && Properties.isVolatile(rows)) {
        throw unsupported(
            "Reading twice "
                + query.name()
                + ", which calls a volatile function and depends on an enclosing query,");
      }
      return translated;
    }
    if (!recursive
        && !summarizes(rows)
        && Repeatability.holds(rows, Relations.numbers(translated.fields()))) {
      return translated;
    }
    Shared made = new Shared(translator.queryStores().share(rows).store(), translated.fields());
    shared.put(query, made);
    return read(made);
  }

  Translated recursion(LogicalRecursion recursion) {
    Workspace workspace = translator.workspace();
    Translated seed = translator.translate(recursion.getLeft());
    List<Column> outputs = seed.fields().stream().map(workspace::newColumn).toList();
    Store latest = workspace.newStore(true, false);
    shared.put(recursion.latest(), new Shared(latest, outputs));
    openSteps++;
    Stores eachRound = new Stores(workspace);
    Translated step = translator.translate(recursion.getRight(), eachRound);
    openSteps--;
    Concat rounds =
        new Concat(
            List.of(seed.relation(), eachRound.around(step.relation())),
            List.of(seed.fields(), step.fields()),
            outputs);
    if (!Properties.freeColumns(rounds).isEmpty()
        || Relations.contains(
            rounds,
            node ->
                node instanceof Stored stored
                    && stored.store().perRound()
                    && !stored.store().equals(latest))) {
      throw unsupported("A recursive WITH query that depends on an enclosing query");
    }
    return new Translated(new Recursion(latest, rounds, !recursion.all(), Sort.ALL), outputs);
  }

  Translated latest(LogicalRecursion.Latest rows) {
    return read(Objects.requireNonNull(shared.get(rows)));
  }

  private Translated read(Shared rows) {
    List<Column> outputs = rows.fields.stream().map(translator.workspace()::newColumn).toList();
    return new Translated(new Stored(rows.store, rows.fields, outputs), outputs);
  }

  /// Whether it reads a table, and each one only through an aggregation.
  private static boolean summarizes(Relation rows) {
    return Relations.contains(rows, Read.class::isInstance) && !passesTableRows(rows);
  }

  private static boolean passesTableRows(Relation node) {
    return node instanceof Read
        || (!(node instanceof Group)
            && node.inputs().stream().anyMatch(WithQueries::passesTableRows));
  }

  private static IsinglassException unsupported(String what) {
    return new IsinglassException(ErrorCode.UNSUPPORTED, what + " is not supported");
  }
}
