package dev.isinglass.plan.lower;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.join.Estimator;
import dev.isinglass.plan.logical.Calls;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.Ordering;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Recurse;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Share;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import dev.isinglass.plan.physical.Union;
import dev.isinglass.plan.physical.Unnest;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// Gives each logical node its operators, and each column its position.
public final class Lowering {
  private final Workspace workspace;
  private final boolean pruning;
  private final Estimator estimator;

  /// For each store, the scan of all its columns.
  private final Map<Store, Lowered> stores = new HashMap<>();

  private Lowering(Workspace workspace, Estimator estimator, boolean pruning) {
    this.estimator = estimator;
    this.workspace = workspace;
    this.pruning = pruning;
  }

  /// The physical plan, with no offload and no dynamic filter yet.
  ///
  /// @param names for the outputs of `plan`
  /// @param pruning whether scans may skip what their conditions rule out
  public static PlanNode apply(
      Relation plan,
      List<String> names,
      Workspace workspace,
      Estimator estimator,
      boolean pruning) {
    return new Lowering(workspace, estimator, pruning).lower(plan).project(plan.outputs(), names);
  }

  private Lowered lower(Relation relation) {
    workspace.checkpoint();
    estimator.introduce(relation);
    return switch (relation) {
      case Read read -> scan(read, List.of());
      case Where(Read read, var conditions) -> scan(read, conditions);
      case Where(var input, var conditions) -> filter(lower(input), conditions);
      case Rows(var outputs, var rows) ->
          new Lowered(new ValuesNode(new Schema(fields(outputs)), rows), outputs);
      case Compute(var input, var assignments) -> compute(lower(input), assignments);
      case Keep(var input, var outputs) ->
          new Lowered(lower(input).project(outputs, names(outputs)), outputs);
      case Pair pair -> join(pair);
      case Group group -> aggregate(group);
      case Order order -> order(order);
      case Over over -> window(over);
      case Concat concat -> new Lowered(new Union(branches(concat)), concat.outputs());
      case With with -> share(with);
      case Stored stored -> read(stored);
      case Recursion recursion -> recurse(recursion);
      case Flatten flatten -> unnest(flatten);
    };
  }

  private Lowered scan(Read read, List<Expr> conditions) {
    IntUnaryOperator positions = Lowered.positionsIn(read.outputs());
    List<Expr> bound = conditions.stream().map(term -> Exprs.remap(term, positions)).toList();
    Expr pruneBy = pruning ? Filters.pruneBy(bound) : Expr.TRUE;
    Scan scan =
        new Scan(
            read.table(), read.positions(), pruneBy, Exprs.and(Filters.perRow(bound)), List.of());
    return new Lowered(scan, read.outputs());
  }

  private static Lowered filter(Lowered input, List<Expr> conditions) {
    Expr predicate = Exprs.and(Filters.perRow(conditions));
    return predicate.equals(Expr.TRUE)
        ? input
        : input.with(new Filter(input.node(), input.bind(predicate)));
  }

  private Lowered compute(Lowered input, List<Assignment> assignments) {
    if (assignments.isEmpty()) {
      return input;
    }
    List<Column> layout =
        Relations.concat(input.layout(), assignments.stream().map(Assignment::column).toList());
    List<Expr> values =
        Relations.concat(input.layout(), assignments.stream().map(Assignment::value).toList());
    return new Lowered(input.project(values, names(layout)), layout);
  }

  /// The side with fewer rows is stored, wherever the join's type has a mirror image.
  private Lowered join(Pair pair) {
    JoinKeys split =
        JoinKeys.of(pair.conditions(), Relations.gives(pair.left()), Relations.gives(pair.right()));
    Side left =
        side(
            pair.left(),
            split.keys().stream().map(Predicates.Equality::left).toList(),
            split.canFail());
    // Where any right row is a partner, the first one decides.
    boolean anyRow =
        !pair.kind().givesRight()
            && Exprs.and(pair.exprs()).equals(Expr.TRUE)
            && !Properties.hasAtMostOneRow(pair.right());
    Relation partners = anyRow ? new Order(pair.right(), List.of(), 0, 1) : pair.right();
    Side right =
        side(
            partners,
            split.keys().stream().map(Predicates.Equality::right).toList(),
            split.canFail());
    boolean mirrored =
        pair.kind() != JoinKind.MARK && estimator.rows(pair.left()) < estimator.rows(partners);
    Side streamed = mirrored ? right : left;
    Side stored = mirrored ? left : right;
    List<Join.Key> keys = new ArrayList<>();
    for (Predicates.Equality key : split.keys()) {
      keys.add(
          new Join.Key(
              streamed.keys.get(keys.size()), stored.keys.get(keys.size()), key.nullsEqual()));
    }
    Expr condition = Exprs.and(split.rest());
    List<Column> both = Relations.concat(streamed.rows.layout(), stored.rows.layout());
    List<Column> layout = pair.kind().givesRight() ? both : left.rows.layout();
    if (pair.mark() != null) {
      // A row that fails the conditions is no partner, so it must give FALSE and never NULL.
      Expr partner =
          condition.equals(Expr.TRUE) ? condition : Exprs.predicate(Builtin.IS_TRUE, condition);
      condition = Exprs.and(List.of(partner, pair.mark().test()));
      layout = Relations.concat(layout, List.of(pair.mark().column()));
    }
    Expr bound = Exprs.remap(condition, Lowered.positionsIn(both));
    return new Lowered(
        new Join(
            type(pair.kind(), mirrored),
            streamed.rows.node(),
            stored.rows.node(),
            keys,
            bound,
            List.of()),
        layout);
  }

  /// An input of a join, and the positions of its keys.
  private record Side(Lowered rows, List<Integer> keys) {}

  /// @param fallible whether the first key of either side can fail
  private Side side(Relation input, List<Expr> keys, boolean fallible) {
    List<Assignment> computed = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Expr key : keys.subList(fallible ? 1 : 0, keys.size())) {
      Column column =
          key instanceof Column plain ? plain : workspace.newColumn("join_key", key.type());
      if (!column.equals(key)) {
        computed.add(new Assignment(column, key));
      }
      columns.add(column);
    }
    Lowered rows = compute(lower(input), computed);
    if (fallible) {
      columns.addFirst(workspace.newColumn("join_key", keys.getFirst().type()));
      rows =
          new Lowered(
              new FallibleKey(rows.node(), rows.bind(keys.getFirst())),
              Relations.concat(rows.layout(), columns.subList(0, 1)));
    }
    return new Side(rows, Calls.remap(Relations.indexes(columns), rows.positions()));
  }

  private static Join.Type type(JoinKind kind, boolean mirrored) {
    return switch (kind) {
      case INNER -> Join.Type.INNER;
      case LEFT -> mirrored ? Join.Type.RIGHT : Join.Type.LEFT;
      case FULL -> Join.Type.FULL;
      case SEMI -> mirrored ? Join.Type.RIGHT_SEMI : Join.Type.SEMI;
      case ANTI -> mirrored ? Join.Type.RIGHT_ANTI : Join.Type.ANTI;
      case MARK -> Join.Type.MARK;
    };
  }

  private Lowered aggregate(Group group) {
    Lowered input = lower(group.input());
    IntUnaryOperator positions = input.positions();
    List<AggregateCall> calls =
        group.measures().stream().map(measure -> Calls.remap(measure.call(), positions)).toList();
    List<Integer> keys = Calls.remap(Relations.indexes(group.keys()), positions);
    return new Lowered(new Aggregate(input.node(), keys, calls), group.outputs());
  }

  private Lowered order(Order order) {
    Lowered input = lower(order.input());
    PlanNode node = input.node();
    boolean sorts = !order.keys().isEmpty() && order.fetch() > 0;
    if (sorts) {
      node = new Sort(node, Calls.remapKeys(order.keys(), input.positions()), order.end(), null);
    }
    boolean cuts = sorts ? order.offset() > 0 : order.limits();
    return input.with(cuts ? new Limit(node, order.offset(), order.fetch()) : node);
  }

  private Lowered window(Over over) {
    Lowered input = lower(over.input());
    IntUnaryOperator positions = input.positions();
    List<Integer> partition = Calls.remap(over.partition(), positions);
    List<SortKey> order = Calls.remapKeys(over.order(), positions);
    PlanNode sorted =
        Ordering.suits(Ordering.of(input.node()), partition, order)
            ? input.node()
            : new Sort(input.node(), Ordering.forWindow(partition, order), Sort.ALL, null);
    List<WindowCall> calls =
        over.calls().stream().map(analytic -> Calls.remap(analytic.call(), positions)).toList();
    return new Lowered(
        new Window(sorted, partition, order, calls),
        Relations.concat(input.layout(), Properties.defines(over)));
  }

  private List<PlanNode> branches(Concat concat) {
    return IntStream.range(0, concat.branches().size()).mapToObj(i -> branch(concat, i)).toList();
  }

  private PlanNode branch(Concat concat, int index) {
    return lower(concat.branches().get(index))
        .project(concat.sources().get(index), names(concat.outputs()));
  }

  private Lowered share(With with) {
    Lowered definition = lower(with.definition());
    PlanNode rows = definition.node();
    stores.put(
        with.store(),
        definition.with(new StoreScan(with.store(), rows.schema(), RowCount.of(rows))));
    Lowered body = lower(with.body());
    return body.with(new Share(with.store(), rows, body.node()));
  }

  private Lowered read(Stored stored) {
    Lowered all = Objects.requireNonNull(stores.get(stored.store()));
    StoreScan shared = (StoreScan) all.node();
    Lowered own = all.with(new StoreScan(shared.store(), shared.schema(), shared.rows()));
    return new Lowered(own.project(stored.sources(), names(stored.outputs())), stored.outputs());
  }

  private Lowered recurse(Recursion recursion) {
    PlanNode seed = branch(recursion.rounds(), 0);
    Store latest = recursion.latest();
    RowCount rows = RowCount.estimated(estimator.rows(recursion.seed()));
    stores.put(
        latest, new Lowered(new StoreScan(latest, seed.schema(), rows), recursion.outputs()));
    PlanNode step = branch(recursion.rounds(), 1);
    return new Lowered(
        new Recurse(latest, seed, step, recursion.distinct(), recursion.wanted()),
        recursion.outputs());
  }

  private Lowered unnest(Flatten flatten) {
    Lowered input = lower(flatten.input());
    List<Integer> lists = Calls.remap(flatten.columns(), input.positions());
    return new Lowered(
        new Unnest(
            input.node(), lists, flatten.ordinality(), flatten.outer(), fields(flatten.produced())),
        Relations.concat(input.layout(), flatten.produced()));
  }

  private List<Field> fields(List<Column> columns) {
    return columns.stream().map(workspace::field).toList();
  }

  private List<String> names(List<Column> columns) {
    return fields(columns).stream().map(Field::name).toList();
  }
}
