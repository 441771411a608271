package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.aggregate.PartialAggregation;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.exec.join.JoinTypes;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.StoreScan;
import dev.isinglass.plan.physical.UnaryNode;
import dev.isinglass.plan.physical.Union;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.report.Decisions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Turns the nodes of a [Remote] into tasks, on the query's thread. Where rows must change places
/// it runs a stage there and then, so each later choice is made with real sizes.
final class Spreader {
  private static final int ALL_KEYS = Integer.MAX_VALUE;

  private final ClusterRun run;
  private final List<Operator> local;
  private final Shuffles shuffles;

  /// Rows on the server, packed to be broadcast.
  private record Packed(Schema schema, List<byte[]> blocks, long rows) {}

  /// @param local the operators of the holes
  Spreader(ClusterRun run, List<Operator> local) {
    this.run = run;
    this.local = local;
    this.shuffles = new Shuffles(run);
  }

  Spread spread(PlanNode node) {
    return spread(node, ALL_KEYS);
  }

  /// For tasks that will condense these rows to a few groups or a top-k.
  Spread spreadToCondense(PlanNode node) {
    return switch (node) {
      case Scan scan -> ScanShares.of(scan, run, true);
      case Filter _, Project _ ->
          spreadToCondense(node.inputs().getFirst()).map(((UnaryNode) node)::withInput);
      default -> spread(node);
    };
  }

  /// The rows in their order.
  ///
  /// @param limit no task gives more
  Source gather(Spread rows, Schema schema, long limit, boolean mayStop) {
    Outflow back = new Outflow.Returned(limit, mayStop, run.settings().resultBytes());
    return new Gather(run, new ClusterStage(run, rows, null, back), schema.types());
  }

  /// An aggregate's states for the rows of each task.
  Source gatherStates(Spread rows, Aggregate node) {
    Outflow back = new Outflow.Returned(Sort.ALL, false, run.settings().resultBytes());
    return new Gather(
        run,
        new ClusterStage(run, rows, detached(node), back),
        PartialAggregation.stateTypes(node, run.context()));
  }

  /// @param together rows that agree in this many leading keys of a sort below must be in one task
  private Spread spread(PlanNode node, int together) {
    return switch (node) {
      case Scan scan -> ScanShares.of(scan, run, false);
      case StoreScan hole -> alone(packAll(opener(hole), hole.schema()));
      case Union union ->
          new Spread(
              union.inputs().stream().flatMap(input -> spread(input).strands().stream()).toList());
      case Aggregate aggregate -> aggregate(aggregate);
      case Join join -> join(join);
      case Sort sort ->
          shuffles
              .byRange(
                  spread(sort.input()),
                  sort.schema(),
                  sort.keys().subList(0, Math.min(together, sort.keys().size())))
              .map(sort::withInput);
      case Window window when window.isHashed() -> totals(window);
      case Window window ->
          spread(window.input(), Math.min(together, Set.copyOf(window.partition()).size()))
              .map(window::withInput);
      case UnaryNode rowByRow -> spread(rowByRow.input(), together).map(rowByRow::withInput);
      default -> throw new IllegalStateException("Tasks cannot run " + node.getClass());
    };
  }

  private Spread aggregate(Aggregate node) {
    Spread input = spread(node.input());
    return Obstacles.hasStates(node)
        ? shuffles.byGroup(input, detached(node))
        : shuffles.byHash(input, node.input().schema(), node.keys(), false).map(node::withInput);
  }

  /// A window by hash keeps its rows' order, so they are numbered on the way out and sorted back.
  private Spread totals(Window node) {
    int width = node.input().schema().size();
    Schema numbered = node.input().schema().concat(List.of(new Field("place", DataType.BIGINT)));
    Spread windowed =
        shuffles
            .byHash(spread(node.input()), numbered, node.partition(), true)
            .map(node::withInput);
    Schema wide = numbered.concat(node.calls().stream().map(WindowCall::result).toList());
    List<SortKey> byPlace = List.of(new SortKey(width, false, false));
    List<Expr> columns = new ArrayList<>(Exprs.columnsOf(wide.types()));
    columns.remove(width);
    return shuffles
        .byRange(windowed, wide, byPlace)
        .map(
            rows -> new Project(new Sort(rows, byPlace, Sort.ALL), columns, node.schema().names()));
  }

  /// The stored side goes first, as on one machine: if it is empty, the other may never be read.
  private Spread join(Join node) {
    PlanNode stored = Plans.belowKey(node.right());
    Schema schema = stored.schema();
    if (stored instanceof StoreScan hole) {
      return join(node, packAll(opener(hole), schema));
    }
    Spread right = spread(stored);
    Operator gathered = () -> gather(right, schema, Sort.ALL, false);
    if (Plans.cannotPartition(node)) {
      return join(node, packAll(gathered, schema));
    }
    long most = run.settings().broadcastBytes();
    Packed small = Volumes.given(node.right()) / 4 < most ? pack(gathered, schema, most) : null;
    return small != null
        ? join(node, small)
        : shuffles.join(node, right, () -> spread(node.left()));
  }

  private Spread join(Join node, Packed right) {
    if (right.rows() == 0 && JoinTypes.needsRight(node.type())) {
      return Spread.NOTHING;
    }
    Spread left = prunedBy(node, right);
    // Only the task that has all of a key's left rows can tell that a right row has no match.
    return JoinTypes.tracksRight(node.type())
        ? shuffles.join(node, alone(right), () -> left)
        : left.join(node, broadcast(right), run.tallies().of(node));
  }

  /// The left side, without the row groups that the join's dynamic filters rule out. To publish
  /// those, the server begins the join itself, and spreads the left side where it would read it.
  private Spread prunedBy(Join node, Packed right) {
    boolean filters =
        !node.dynamicFilters().isEmpty()
            || (node.indexing() != null && node.indexing().filter() != null);
    if (!filters) {
      return spread(node.left());
    }
    QueryContext query = run.context();
    QueryContext unreported =
        new QueryContext(
            query.memory(),
            query.scheduler(),
            query.cancellation(),
            new Decisions(),
            query.spillFolder(),
            query.filters());
    StoreScan leftRows = shuffles.newScan(Plans.belowKey(node.left()).schema(), RowCount.exact(0));
    StoreScan rightRows = shuffles.newScan(right.schema(), RowCount.exact(right.rows()));
    List<Spread> left = new ArrayList<>();
    new Operators(unreported, run.query().options().hooks())
        .with(
            rightRows.store(),
            () -> BlockPacker.unpack(right.blocks().iterator(), right.schema().types(), query))
        .with(
            leftRows.store(),
            () -> {
              left.add(spread(node.left()));
              return new ConcatSource(List.of());
            })
        .of(
            node.withInputs(
                List.of(
                    Plans.withRows(node.left(), leftRows),
                    Plans.withRows(node.right(), rightRows))))
        .open()
        .close();
    return left.getFirst();
  }

  private Operator opener(StoreScan hole) {
    return local.get(hole.store().number());
  }

  private Inflow broadcast(Packed rows) {
    return new Inflow.Broadcast(
        shuffles.newScan(rows.schema(), RowCount.exact(rows.rows())), run.publish(rows.blocks()));
  }

  /// The server's rows as those of one task.
  private Spread alone(Packed rows) {
    if (rows.rows() == 0) {
      return Spread.NOTHING;
    }
    Inflow inflow = broadcast(rows);
    return Spread.of(inflow.scan(), List.of(inflow), List.of(Spread.Chore.reading(List.of())));
  }

  private Packed packAll(Operator input, Schema schema) {
    long most = run.settings().largestBroadcast();
    Packed rows = pack(input, schema, most);
    if (rows == null) {
      throw run.giveUp("an input had to be broadcast, and is over " + Volumes.text(most));
    }
    return rows;
  }

  /// Null if the rows take more than so many bytes.
  private @Nullable Packed pack(Operator input, Schema schema, long most) {
    QueryContext context = run.context();
    List<byte[]> blocks = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    long count = 0;
    try (Source source = input.open();
        Exchange rows = new Exchange(source, schema.types(), Exchange.LARGE_CHUNKS, true, context);
        Memory scratch = context.memory().child()) {
      BlockPacker packer =
          new BlockPacker(
              schema.types(),
              scratch,
              block -> {
                blocks.add(block);
                bytes.addAndGet(block.length);
              });
      for (Batch batch = rows.next();
          batch != null;
          batch = bytes.get() > most ? null : rows.next()) {
        packer.append(batch, batch.size());
        count += batch.size();
      }
      packer.flush();
    }
    return bytes.get() > most ? null : new Packed(schema, blocks, count);
  }

  /// An aggregate that knows only the types of its input.
  private static Aggregate detached(Aggregate node) {
    return new Aggregate(
        new ValuesNode(node.input().schema(), List.of()), node.keys(), node.calls());
  }
}
