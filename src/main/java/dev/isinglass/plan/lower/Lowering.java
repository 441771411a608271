package dev.isinglass.plan.lower;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.plan.logical.join.Estimator;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Indexing;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.Nearest;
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
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalShare;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/// Gives each logical node its operators, and each column its position.
public final class Lowering {
  private final Workspace workspace;
  private final boolean pruning;
  private final boolean indexes;
  private final Estimator estimator;

  /// For each store, the scan of all its columns.
  private final Map<LogicalStore, Lowered> stores = new HashMap<>();

  private Lowering(Workspace workspace, Estimator estimator, boolean pruning, boolean hooks) {
    this.indexes = pruning && hooks;
    this.estimator = estimator;
    this.workspace = workspace;
    this.pruning = pruning;
  }

  /// The physical plan, with no offload and no dynamic filter yet.
  ///
  /// @param names for the outputs of `plan`
  /// @param pruning whether scans may skip what their conditions rule out
  /// @param hooks whether, with pruning, joins may skip such pairs too
  public static PlanNode apply(
      LogicalNode plan, List<String> names, Estimator estimator, boolean pruning, boolean hooks) {
    return new Lowering(plan.workspace(), estimator, pruning, hooks)
        .lower(plan)
        .project(plan.outputs(), names);
  }

  private Lowered lower(LogicalNode relation) {
    workspace.checkpoint();
    estimator.introduce(relation);
    return switch (relation) {
      case LogicalScan scan -> scan(scan, List.of());
      case LogicalFilter filter when filter.input() instanceof LogicalScan scan ->
          scan(scan, filter.conditions());
      case LogicalFilter filter -> filter(lower(filter.input()), filter.conditions());
      case LogicalValues values ->
          new Lowered(
              new ValuesNode(new Schema(fields(values.outputs())), values.rows()),
              values.outputs());
      case LogicalProject project -> project(lower(project.input()), project.assignments());
      case LogicalTrim trim ->
          new Lowered(
              lower(trim.input()).project(trim.outputs(), names(trim.outputs())), trim.outputs());
      case LogicalJoin join -> join(join);
      case LogicalAggregate aggregate -> aggregate(aggregate);
      case LogicalSort sort -> sort(sort);
      case LogicalWindow window -> window(window);
      case LogicalUnion union -> new Lowered(new Union(branches(union)), union.outputs());
      case LogicalShare share -> share(share);
      case LogicalStoreScan stored -> read(stored);
      case LogicalRecurse recurse -> recurse(recurse);
      case LogicalUnnest unnest -> unnest(unnest);
    };
  }

  private Lowered scan(LogicalScan scan, List<Expr> conditions) {
    List<Expr> bound = conditions.stream().map(new Positions(scan.outputs())::bind).toList();
    Expr pruneBy = pruning ? Filters.pruneBy(bound) : Expr.TRUE;
    Scan node =
        new Scan(
            scan.table(), scan.positions(), pruneBy, Exprs.and(Filters.perRow(bound)), List.of());
    return new Lowered(node, scan.outputs());
  }

  private static Lowered filter(Lowered input, List<Expr> conditions) {
    Expr predicate = input.positions().bind(Exprs.and(Filters.perRow(conditions)));
    return predicate.equals(Expr.TRUE)
        ? input
        : input.with(new Filter(Shortlisting.below(predicate, input.node()), predicate));
  }

  private Lowered project(Lowered input, List<Assignment> assignments) {
    if (assignments.isEmpty()) {
      return input;
    }
    List<Variable> layout =
        Exprs.concat(input.layout(), assignments.stream().map(Assignment::column).toList());
    List<Expr> values =
        Exprs.concat(input.layout(), assignments.stream().map(Assignment::value).toList());
    return new Lowered(input.project(values, names(layout)), layout);
  }

  /// The side with fewer rows is stored, wherever the join's type has a mirror image.
  private Lowered join(LogicalJoin join) {
    JoinKeys split = JoinKeys.of(join.conditions(), join.left().gives(), join.right().gives());
    Side left = side(join.left(), split, Predicates.Equality::left);
    // Where any right row is a partner, the first one decides.
    boolean anyRow =
        !join.kind().givesRight()
            && Exprs.and(join.exprs()).equals(Expr.TRUE)
            && !Properties.hasAtMostOneRow(join.right());
    LogicalNode partners = anyRow ? new LogicalSort(join.right(), List.of(), 0, 1) : join.right();
    Side right = side(partners, split, Predicates.Equality::right);
    boolean mirrored =
        join.kind() != JoinKind.MARK
            && join.ranking() == null
            && estimator.rows(join.left()) < estimator.rows(partners);
    Side streamed = mirrored ? right : left;
    Side stored = mirrored ? left : right;
    List<Join.Key> keys = new ArrayList<>();
    for (Predicates.Equality key : split.keys()) {
      keys.add(
          new Join.Key(
              streamed.keys.get(keys.size()), stored.keys.get(keys.size()), key.nullsEqual()));
    }
    Expr condition = Exprs.and(split.rest());
    List<Variable> both = Exprs.concat(streamed.rows.layout(), stored.rows.layout());
    List<Variable> layout = join.kind().givesRight() ? both : left.rows.layout();
    if (join.mark() != null) {
      // A row that fails the conditions is no partner, so it must give FALSE and never NULL.
      Expr partner =
          condition.equals(Expr.TRUE) ? condition : Exprs.predicate(Builtin.IS_TRUE, condition);
      condition = Exprs.and(List.of(partner, join.mark().test()));
      layout = Exprs.concat(layout, List.of(join.mark().column()));
    }
    Positions positions = new Positions(both);
    return new Lowered(
        new Join(
            type(join.kind(), mirrored),
            streamed.rows.node(),
            stored.rows.node(),
            keys,
            positions.bind(condition),
            List.of(),
            indexes ? indexing(join, split.rest(), positions) : null),
        layout);
  }

  /// @param rest the conditions that are no keys, as they are evaluated
  private static Indexing indexing(LogicalJoin join, List<Expr> rest, Positions positions) {
    List<Expr> implied = join.conditions().stream().filter(Predicates::isImplied).toList();
    LogicalJoin.Ranking ranking = join.ranking();
    return new Indexing(
        positions.bind(Filters.pruneBy(Exprs.concat(implied, rest))),
        ranking == null
            ? null
            : new Nearest(
                positions.bind(ranking.distance()),
                ranking.descending(),
                ranking.nullsFirst(),
                ranking.count(),
                ranking.withTies()),
        null);
  }

  /// An input of a join, and the positions of its keys.
  private record Side(Lowered rows, List<Integer> keys) {}

  private Side side(LogicalNode input, JoinKeys split, Function<Predicates.Equality, Expr> own) {
    List<Expr> keys = split.keys().stream().map(own).toList();
    boolean fallible = split.canFail();
    List<Assignment> computed = new ArrayList<>();
    List<Variable> columns = new ArrayList<>();
    for (Expr key : keys.subList(fallible ? 1 : 0, keys.size())) {
      Variable column =
          key instanceof Variable plain ? plain : workspace.newVariable("join_key", key.type());
      if (!column.equals(key)) {
        computed.add(new Assignment(column, key));
      }
      columns.add(column);
    }
    Lowered rows = project(lower(input), computed);
    if (fallible) {
      columns.addFirst(workspace.newVariable("join_key", keys.getFirst().type()));
      rows =
          new Lowered(
              new FallibleKey(rows.node(), rows.positions().bind(keys.getFirst())),
              Exprs.concat(rows.layout(), columns.subList(0, 1)));
    }
    return new Side(rows, rows.positions().of(columns));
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

  private Lowered aggregate(LogicalAggregate aggregate) {
    Lowered input = lower(aggregate.input());
    Positions positions = input.positions();
    List<AggregateCall> calls =
        aggregate.measures().stream()
            .map(measure -> positions.call(measure, workspace.field(measure.column())))
            .toList();
    List<Integer> keys = positions.of(aggregate.keys());
    return new Lowered(new Aggregate(input.node(), keys, calls), aggregate.outputs());
  }

  private Lowered sort(LogicalSort sort) {
    Lowered input = lower(sort.input());
    PlanNode node = input.node();
    boolean sorts = !sort.keys().isEmpty() && sort.fetch() > 0;
    if (sorts) {
      node = new Sort(node, input.positions().keys(sort.keys()), sort.end());
    }
    boolean cuts = sorts ? sort.offset() > 0 : sort.limits();
    return input.with(cuts ? new Limit(node, sort.offset(), sort.fetch()) : node);
  }

  private Lowered window(LogicalWindow window) {
    Lowered input = lower(window.input());
    Positions positions = input.positions();
    List<Integer> partition = positions.of(window.partition());
    List<SortKey> order = positions.keys(window.order());
    List<WindowCall> calls =
        window.calls().stream()
            .map(analytic -> positions.call(analytic, workspace.field(analytic.column())))
            .toList();
    Window unsorted = new Window(input.node(), partition, order, calls);
    return new Lowered(
        unsorted.isHashed() || Ordering.suits(Ordering.of(input.node()), partition, order)
            ? unsorted
            : unsorted.withInput(
                new Sort(input.node(), Ordering.forWindow(partition, order), Sort.ALL)),
        Exprs.concat(input.layout(), window.defines()));
  }

  private List<PlanNode> branches(LogicalUnion union) {
    List<PlanNode> branches = new ArrayList<>();
    for (LogicalNode input : union.inputs()) {
      branches.add(
          lower(input).project(union.sources().get(branches.size()), names(union.outputs())));
    }
    return branches;
  }

  private Lowered share(LogicalShare share) {
    Lowered definition = lower(share.definition());
    PlanNode rows = definition.node();
    stores.put(
        share.store(),
        definition.with(new StoreScan(physical(share.store()), rows.schema(), RowCount.of(rows))));
    Lowered body = lower(share.body());
    return body.with(new Share(physical(share.store()), rows, body.node()));
  }

  private Lowered read(LogicalStoreScan stored) {
    Lowered all = Objects.requireNonNull(stores.get(stored.store()));
    StoreScan shared = (StoreScan) all.node();
    Lowered own = all.with(new StoreScan(shared.store(), shared.schema(), shared.rows()));
    return new Lowered(own.project(stored.sources(), names(stored.outputs())), stored.outputs());
  }

  private Lowered recurse(LogicalRecurse recurse) {
    LogicalRecurse.Rounds rounds = recurse.rounds();
    List<String> names = names(rounds.outputs());
    PlanNode seed = lower(recurse.seed()).project(rounds.sources().getFirst(), names);
    Store latest = physical(rounds.latest());
    RowCount rows = RowCount.estimated(estimator.rows(recurse.seed()));
    stores.put(
        rounds.latest(), new Lowered(new StoreScan(latest, seed.schema(), rows), rounds.outputs()));
    PlanNode step = lower(recurse.step()).project(rounds.sources().getLast(), names);
    return new Lowered(
        new Recurse(latest, seed, step, rounds.distinct(), recurse.wanted()), rounds.outputs());
  }

  private static Store physical(LogicalStore store) {
    return new Store(store.number(), store.perRound(), store.canFail());
  }

  private Lowered unnest(LogicalUnnest unnest) {
    Lowered input = lower(unnest.input());
    List<Integer> lists = input.positions().of(unnest.columns());
    return new Lowered(
        new Unnest(
            input.node(), lists, unnest.ordinality(), unnest.outer(), fields(unnest.defines())),
        Exprs.concat(input.layout(), unnest.defines()));
  }

  private List<Field> fields(List<Variable> columns) {
    return columns.stream().map(workspace::field).toList();
  }

  private List<String> names(List<Variable> columns) {
    return fields(columns).stream().map(Field::name).toList();
  }
}
