package dev.isinglass.plan.physical;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.hooks.pair.PairCondition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// Connects joins, top-k sorts and extremes to the scans below them whose rows they would discard.
///
/// A node that the offload rule replaced updates no filter, and only an aggregate lets one through.
public final class DynamicFilterWiring {
  private static final AtomicLong CHANNELS = new AtomicLong();

  private final DynamicFilter filter;
  private boolean used;

  private DynamicFilterWiring(DynamicFilter filter) {
    this.filter = filter;
  }

  public static PlanNode wire(PlanNode node) {
    PlanNode wired =
        node.withInputs(node.inputs().stream().map(DynamicFilterWiring::wire).toList());
    return switch (wired) {
      case Join join -> wireJoin(join);
      case Sort sort when sort.fetch() != Sort.ALL && !sort.keys().isEmpty() -> wireTopK(sort);
      case Aggregate aggregate when aggregate.keys().isEmpty() -> wireExtremes(aggregate);
      default -> wired;
    };
  }

  static long newChannel() {
    return CHANNELS.incrementAndGet();
  }

  private static Join wireJoin(Join join) {
    boolean dropsLoneLeftRows =
        switch (join.type()) {
          case INNER, RIGHT, SEMI, RIGHT_SEMI, RIGHT_ANTI -> true;
          case LEFT, FULL, ANTI, MARK -> false;
        };
    if (!dropsLoneLeftRows) {
      return join;
    }
    PlanNode left = join.left();
    List<DynamicFilter.JoinKeys> filters = new ArrayList<>();
    for (int i = 0; i < join.keys().size(); i++) {
      Join.Key key = join.keys().get(i);
      if (!key.nullsEqual()) {
        DynamicFilter.JoinKeys filter = new DynamicFilter.JoinKeys(i);
        DynamicFilterWiring wiring = new DynamicFilterWiring(filter);
        left = wiring.attach(left, column(left, key.left()), false);
        if (wiring.used) {
          filters.add(filter);
        }
      }
    }
    Indexing indexing = join.indexing();
    PairCondition pairs = join.bounds().orElse(null);
    if (indexing != null && pairs != null && !pairs.sources().isEmpty()) {
      DynamicFilter.JoinBounds filter = new DynamicFilter.JoinBounds(newChannel());
      DynamicFilterWiring wiring = new DynamicFilterWiring(filter);
      left =
          wiring.attach(left, new Expr.Call(filter, pairs.leftValues(), DataType.BOOLEAN), false);
      indexing = new Indexing(indexing.by(), indexing.nearest(), wiring.used ? filter : null);
    }
    return new Join(
        join.type(), left, join.right(), join.keys(), join.condition(), filters, indexing);
  }

  private static Sort wireTopK(Sort sort) {
    SortKey first = sort.keys().getFirst();
    DynamicFilter.Cutoff cutoff = new DynamicFilter.Cutoff(first.descending(), first.nullsFirst());
    DynamicFilterWiring wiring = new DynamicFilterWiring(cutoff);
    PlanNode input = wiring.attach(sort.input(), column(sort.input(), first.column()), false);
    return wiring.used ? new Sort(input, sort.keys(), sort.fetch(), cutoff) : sort;
  }

  /// The scan must give exactly the rows that the calls take, and serve all of them or none.
  private static PlanNode wireExtremes(Aggregate aggregate) {
    PlanNode input = aggregate.input();
    PlanNode source =
        input instanceof Project project
                && project.exprs().stream().allMatch(Expr.Column.class::isInstance)
            ? project.input()
            : input;
    if (!(source instanceof Scan)) {
      return aggregate;
    }
    for (AggregateCall call : aggregate.calls()) {
      if (!(call.function().method() instanceof AggregateFunction.Method.Extreme(boolean greatest))
          || call.filter() >= 0) {
        return aggregate;
      }
      Expr value = column(input, call.args().getFirst());
      if (!Intervals.isOrdered(value.type())
          || !value.type().layout().isFixed()
          || value.type().layout() == Layout.INT128) {
        return aggregate;
      }
      input =
          new DynamicFilterWiring(
                  new DynamicFilter.Extreme(new DynamicFilter.Cutoff(greatest, false)))
              .attach(input, value, false);
    }
    return aggregate.withInputs(List.of(input));
  }

  /// @param value what the filter limits, over the node's columns
  /// @param fallibleAbove whether the node's rows meet an expression that can fail before they
  ///     reach the filter's operator
  private PlanNode attach(PlanNode node, Expr value, boolean fallibleAbove) {
    boolean fromJoin = filter instanceof DynamicFilter.JoinKeys;
    return switch (node) {
      case Scan scan -> attachToScan(scan, value);
      case Filter(var input, var predicate) ->
          new Filter(attach(input, value, fallibleAbove || Traits.canFail(predicate)), predicate);
      case Project(var input, var exprs, var names) -> {
        Expr source = Exprs.inline(value, exprs);
        // Join keys are tested row by row, ahead of the filters that may guard their expression.
        if (Exprs.isVolatile(source) || (fromJoin && Traits.canFail(source))) {
          yield node;
        }
        boolean fallible = fallibleAbove || exprs.stream().anyMatch(Traits::canFail);
        yield new Project(attach(input, source, fallible), exprs, names);
      }
      case FallibleKey(var input, var key) -> {
        int width = input.schema().size();
        Expr source = Exprs.replaceColumns(value, column -> column.index() == width ? key : column);
        yield fromJoin && Traits.canFail(source)
            ? node
            : new FallibleKey(attach(input, source, fallibleAbove || Traits.canFail(key)), key);
      }
      case Union(var inputs) ->
          new Union(inputs.stream().map(input -> attach(input, value, fallibleAbove)).toList());
      // A scan may skip only part of a group that will be discarded. That group's aggregates are
      // then wrong, and must not reach anything that they could make fail.
      case Aggregate(var input, var keys, var calls)
          when fromJoin
              && !fallibleAbove
              && calls.stream().noneMatch(call -> partMayOverflow(call, input))
              && value instanceof Expr.Column key
              && key.index() < keys.size() ->
          new Aggregate(attach(input, column(input, keys.get(key.index())), false), keys, calls);
      case PlanNode.Extension device when device.replaced() instanceof Aggregate aggregate ->
          device.withInputs(attach(aggregate, value, fallibleAbove).inputs());
      case Join join ->
          attachBelowJoin(join, value, fallibleAbove || Traits.canFail(join.condition()));
      default -> node;
    };
  }

  private Scan attachToScan(Scan scan, Expr value) {
    DynamicFilter.Use use = new DynamicFilter.Use(filter, value);
    if (Exprs.columns(value).isEmpty() || scan.dynamicFilters().contains(use)) {
      return scan;
    }
    used = true;
    List<DynamicFilter.Use> uses =
        Stream.concat(scan.dynamicFilters().stream(), Stream.of(use)).toList();
    return new Scan(scan.table(), scan.columns(), scan.pruneBy(), scan.filter(), uses);
  }

  /// Goes only to a side whose lost rows leave no NULL-extended rows behind, and from a key also to
  /// its partner where a row without a partner is lost anyway.
  private PlanNode attachBelowJoin(Join join, Expr value, boolean fallibleAbove) {
    Join.Type type = join.type();
    boolean givesLeft = type != Join.Type.RIGHT_SEMI && type != Join.Type.RIGHT_ANTI;
    int leftWidth = givesLeft ? join.left().schema().size() : 0;
    BitSet read = Exprs.columns(value);
    Expr onLeft = null;
    Expr onRight = null;
    if (read.length() <= leftWidth) {
      onLeft = givesLeft && type != Join.Type.RIGHT && type != Join.Type.FULL ? value : null;
    } else if (read.nextSetBit(0) >= leftWidth
        && (type == Join.Type.INNER || type == Join.Type.RIGHT || !givesLeft)) {
      onRight = Exprs.remap(value, index -> index - leftWidth);
    }
    if (type == Join.Type.INNER || type == Join.Type.SEMI || type == Join.Type.RIGHT_SEMI) {
      for (Join.Key key : join.keys()) {
        if (onRight == null && onLeft instanceof Expr.Column c && c.index() == key.left()) {
          onRight = column(join.right(), key.right());
        } else if (onLeft == null && onRight instanceof Expr.Column c && c.index() == key.right()) {
          onLeft = column(join.left(), key.left());
        }
      }
    }
    return join.withInputs(
        List.of(
            onLeft == null ? join.left() : attach(join.left(), onLeft, fallibleAbove),
            // The right side is read whole before a top-k above has its first row.
            onRight == null || filter instanceof DynamicFilter.Cutoff
                ? join.right()
                : attach(join.right(), onRight, fallibleAbove)));
  }

  private static Expr column(PlanNode node, int index) {
    return new Expr.Column(index, node.schema().type(index));
  }

  /// Part of a sum can overflow where the whole does not, unless the values are far below its
  /// limit.
  private static boolean partMayOverflow(AggregateCall call, PlanNode input) {
    if (call.function() != GeneralAggregates.SUM) {
      return false;
    }
    DataType type = input.schema().type(call.args().getFirst());
    return type.kind() == Kind.BIGINT
        || type.kind() == Kind.INTERVAL
        || (type.kind() == Kind.DECIMAL && type.layout() == Layout.INT128);
  }
}
