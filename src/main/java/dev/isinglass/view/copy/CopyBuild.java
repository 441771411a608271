package dev.isinglass.view.copy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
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
import dev.isinglass.sql.scope.Names;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.view.cluster.Clustering;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredCopy.Input;
import dev.isinglass.view.store.StoredCopy.Part;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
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
  /// A search reads some pages of each run. At this many, the smaller half are sorted into one.
  private static final int MOST_RUNS = 16;

  private static final int SAMPLED_ROW_GROUPS = 256;

  /// A planned query.
  ///
  /// @param changeable whether it may give other rows tomorrow, though its inputs stay the same
  public record Recipe(
      PlanNode plan, List<String> clusterBy, List<Input> inputs, boolean changeable) {}

  /// The positions of the columns to cluster by.
  ///
  /// @throws IsinglassException `VALIDATION` or `LIMIT`, if the result cannot be clustered by them
  public static List<Integer> keys(Schema schema, List<String> clusterBy) {
    if (clusterBy.size() > Clustering.MOST_COLUMNS) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "CLUSTER BY takes at most " + Clustering.MOST_COLUMNS + " columns");
    }
    List<Integer> keys = new ArrayList<>();
    for (String name : clusterBy) {
      List<Field> found = Names.matching(name, schema.fields(), Field::name);
      if (found.size() != 1) {
        throw invalid(
            "The query has no column "
                + name
                + " to cluster by"
                + Suggestions.didYouMean(name, schema.names()));
      }
      if (found.getFirst().type().kind().isNested()) {
        throw invalid("CLUSTER BY cannot order " + name + ", which is " + found.getFirst().type());
      }
      int key = schema.fields().indexOf(found.getFirst());
      if (keys.contains(key)) {
        throw invalid("CLUSTER BY names " + name + " twice");
      }
      keys.add(key);
    }
    return keys;
  }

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
    if (scan == null) {
      progress.planned(
          0,
          old == null
              ? null
              : recipe.changeable()
                  ? "the query reads the clock, or calls a function that is not IMMUTABLE"
                  : "the query does not work row by row on one table");
      return copy(recipe, write(recipe, plan.schema(), open(plan), List.of(), 0), null);
    }
    String types =
        DigestUtils.sha256Hex(
            scan.schema().fields().stream().map(Field::toString).sorted().toList()
                + " "
                + plan.schema());
    String obstacle = old == null ? null : obstacle(recipe, old, types);
    List<Part> parts = old == null || obstacle != null ? List.of() : old.parts();
    StoredCopy.Ledger last = old == null || obstacle != null ? null : old.ledger();
    int run = parts.stream().mapToInt(Part::run).max().orElse(-1) + 1;

    record Compared(String file, SourceLedger changes) {}
    Compared compared =
        files.create(
            run,
            "sources",
            (name, out) ->
                new Compared(
                    name,
                    last == null
                        ? SourceLedger.update(null, 0, scan.table(), out)
                        : SourceLedger.update(
                            copies.folder().resolve(last.file()),
                            last.nextSource(),
                            scan.table(),
                            out)));
    SourceLedger changes = compared.changes();
    Map<Boolean, List<Part>> stays =
        parts.stream().collect(Collectors.partitioningBy(staying(parts, changes.gone())));
    List<Part> kept = stays.getOrDefault(true, List.of());
    List<Part> redone = stays.getOrDefault(false, List.of());
    progress.planned(rows(kept), obstacle);

    PlanNode fresh = RowByRow.ofChanges(plan, changes);
    Source rows =
        redone.isEmpty()
            ? open(fresh)
            : new ConcatSource(
                List.of(survivors(redone, fresh.schema().size(), changes.gone()), open(fresh)));
    return copy(
        recipe,
        write(recipe, fresh.schema(), rows, kept, run),
        new StoredCopy.Ledger(compared.file(), changes.nextSource(), types));
  }

  /// Why none of the old rows can be kept; null if they can.
  private @Nullable String obstacle(Recipe recipe, StoredCopy old, String types) {
    Function<List<Input>, Set<Object>> butForFiles =
        inputs ->
            inputs.stream()
                .map(input -> input.table() == null ? input : input.table())
                .collect(Collectors.toSet());
    StoredCopy.Ledger ledger = old.ledger();
    if (ledger == null
        || !butForFiles.apply(old.inputs()).equals(butForFiles.apply(recipe.inputs()))) {
      return "a view, function or plugin that the query uses has changed";
    }
    if (!ledger.types().equals(types)) {
      return "the table's columns have changed";
    }
    return copies.isWhole(old) && SourceLedger.isSound(copies.folder().resolve(ledger.file()))
        ? null
        : "files of the copy are missing or damaged";
  }

  private static Predicate<Part> staying(List<Part> parts, BitSet gone) {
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
    List<Integer> keys = keys(recipe.plan().schema(), recipe.clusterBy());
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
        schema.select(keys(schema, recipe.clusterBy())).names(),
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

  private static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }
}
