package dev.isinglass.view.copy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Schema;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.exec.stream.MappedSource;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.ResultMetadata;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.BuildReport;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.view.cluster.Clustering;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredCopy.Input;
import dev.isinglass.view.store.StoredCopy.Part;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes the next version of a materialized view's files.
///
/// Where the query works row by row on one table, each row bears the number of its file. A refresh
/// then sorts the rows of new and changed files into a run of their own, together with what is left
/// of the parts that held rows of changed or removed files. All other parts stay.
///
/// @param hooks whether scans may ask plugins' hooks
public record CopyBuild(
    CopyFiles copies, NewFiles files, BuildProgress progress, boolean hooks, QueryContext context) {
  private static final int SAMPLED_ROW_GROUPS = 256;

  /// A planned query.
  ///
  /// @param changeable whether it may give other rows tomorrow, though its inputs stay the same
  public record Recipe(
      PlanNode plan, List<String> clusterBy, List<Input> inputs, boolean changeable) {}

  /// Runs the query, or as little of it as it must.
  ///
  /// @param old the version to refresh; null to start afresh
  public StoredCopy run(Recipe recipe, @Nullable StoredCopy old) {
    PlanNode plan = recipe.plan();
    List<TableKey> tables =
        recipe.inputs().stream().map(Input::table).filter(Objects::nonNull).toList();
    // A sample of a table has another key than the table.
    Scan scan =
        RowByRow.scanOf(plan)
            .filter(only -> !recipe.changeable() && tables.equals(List.of(only.table().key())))
            .orElse(null);
    if (scan != null) {
      return byFiles(recipe, scan, old);
    }
    String reason =
        recipe.changeable()
            ? "the query reads the clock or the catalog, or calls a function that is not IMMUTABLE"
            : "the query does not work row by row on one table";
    progress.planned(0, old == null ? null : reason);
    return copy(recipe, write(recipe, plan.schema(), open(plan), List.of(), 0), null);
  }

  private StoredCopy byFiles(Recipe recipe, Scan scan, @Nullable StoredCopy old) {
    StoredCopy.Typing typing = Reuse.typing(scan, recipe.plan());
    Reuse reuse = old == null ? Reuse.NOTHING : Reuse.of(old, recipe.inputs(), typing, copies);
    int run = reuse.nextRun();
    SourceLedger ledger =
        files.create(
            run,
            "sources",
            (name, out) ->
                SourceLedger.update(copies.folder(), reuse.ledger(), scan.table(), name, out));
    Predicate<Part> stays = reuse.staying(ledger.gone());
    List<Part> kept = reuse.parts().stream().filter(stays).toList();
    List<Part> redone = reuse.parts().stream().filter(stays.negate()).toList();
    progress.planned(rows(kept), reuse.obstacle());

    PlanNode fresh = RowByRow.ofChanges(recipe.plan(), ledger);
    Source rows =
        redone.isEmpty()
            ? open(fresh)
            : new ConcatSource(
                List.of(survivors(redone, fresh.schema().size(), ledger.gone()), open(fresh)));
    return copy(recipe, write(recipe, fresh.schema(), rows, kept, run), ledger.stored(typing));
  }

  /// The rows of some parts whose files are as they were.
  private Source survivors(List<Part> parts, int width, BitSet gone) {
    List<Integer> columns = IntStream.range(0, width).boxed().toList();
    return new MappedSource(
        open(new Scan(read(parts), columns, Expr.TRUE, Expr.TRUE, List.of())),
        false,
        memory -> {
          SelectedBatch selection = new SelectedBatch(memory);
          int[] rows = new int[Batch.CAPACITY];
          return batch -> {
            Buffer sources = batch.column(width - 1).values();
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
              rows[count] = row;
              count += gone.get(sources.getInt(row)) ? 0 : 1;
            }
            return count == batch.size() ? batch : selection.select(batch, rows, count);
          };
        });
  }

  /// All the parts of the new version.
  private List<Part> write(Recipe recipe, Schema schema, Source rows, List<Part> kept, int run) {
    List<Integer> keys = Clustering.keys(recipe.plan().schema(), recipe.clusterBy());
    Source ordered = rows;
    if (!keys.isEmpty()) {
      Clustering.Neighbours neighbours =
          kept.isEmpty()
              ? Clustering.Neighbours.NONE
              : new Clustering.Neighbours(rows(kept), read(kept).sample(SAMPLED_ROW_GROUPS));
      progress.start(BuildReport.Step.READING, rows.rows());
      ordered = new Clustering(schema, keys, neighbours, context).apply(rows, progress);
    }
    boolean numbered = schema.size() > recipe.plan().schema().size();
    List<Part> written =
        new PartWriter(schema, numbered, files, progress, context).write(ordered, run, rows(kept));
    return Stream.concat(kept.stream(), written.stream()).toList();
  }

  private static StoredCopy copy(
      Recipe recipe, List<Part> parts, StoredCopy.@Nullable Ledger ledger) {
    Schema schema = recipe.plan().schema();
    List<Map<String, String>> metadata = ResultMetadata.of(recipe.plan());
    return new StoredCopy(
        IntStream.range(0, schema.size())
            .mapToObj(at -> new StoredCopy.Column(schema.name(at), metadata.get(at)))
            .toList(),
        schema.select(Clustering.keys(schema, recipe.clusterBy())).names(),
        parts,
        recipe.inputs(),
        ledger,
        Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
  }

  private Source open(PlanNode plan) {
    return new Operators(context, hooks).of(plan).open();
  }

  private Table read(List<Part> parts) {
    return copies.read(parts, _ -> context.cancellation().check());
  }

  private static long rows(List<Part> parts) {
    return parts.stream().mapToLong(Part::rows).sum();
  }
}
