package dev.isinglass.hooks.pair;

import static dev.isinglass.hooks.pair.PairCondition.MOST_AXES;
import static dev.isinglass.hooks.pair.PairCondition.UNKNOWN;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.BoxAnalysis;
import dev.isinglass.hooks.pair.PairCondition.Comparison;
import dev.isinglass.sdk.Hooks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Builds one [PairCondition]. Each largest part of a conjunct that reads one side becomes an axis,
/// so only what combines the two sides needs bounds.
final class Restatement {
  private enum Reads {
    NOTHING,
    LEFT,
    RIGHT,
    BOTH
  }

  private final BitSet leftColumns;
  private final List<Axis> left = new ArrayList<>();
  private final List<Axis> right = new ArrayList<>();
  private final List<Comparison> comparisons = new ArrayList<>();
  private final List<Expr> terms = new ArrayList<>();
  private final List<Expr> sources = new ArrayList<>();
  private @Nullable String obstacle;

  Restatement(BitSet leftColumns) {
    this.leftColumns = leftColumns;
  }

  PairCondition of(List<Expr> conjuncts, @Nullable Expr distance, boolean keyed) {
    if (keyed) {
      compare(new Axis.KeyNumber(), new Axis.KeyNumber(), true);
      compare(new Axis.KeyNumber(), new Axis.KeyNumber(), false);
    }
    Expr restated = distance == null ? null : restateDistance(distance);
    for (Expr conjunct : conjuncts) {
      // Beside keys, an equality has a hash index of its own, which skips no pair's error.
      boolean hashed =
          keyed
              && Exprs.isCall(conjunct, Builtin.EQUAL)
              && conjunct.args().stream().noneMatch(side -> reads(side) == Reads.BOTH);
      if (reads(conjunct) == Reads.BOTH && !hashed && add(conjunct)) {
        sources.add(conjunct);
      }
    }
    // Alone these are no reason for an index, and they take the axes that are left.
    conjuncts.stream()
        .filter(conjunct -> reads(conjunct) == Reads.LEFT || reads(conjunct) == Reads.RIGHT)
        .forEach(this::add);
    return new PairCondition(
        List.copyOf(left),
        List.copyOf(right),
        List.copyOf(comparisons),
        List.copyOf(terms),
        restated,
        List.copyOf(sources));
  }

  String obstacle(Expr conjunct) {
    add(conjunct);
    return obstacle == null ? "it has no bounds" : obstacle;
  }

  /// Whether the bounds of a restated expression depend on the axes alone.
  static boolean isKnown(Expr restated) {
    if (restated instanceof Expr.Column column) {
      return column.index() != UNKNOWN;
    }
    return Exprs.isCall(restated, Builtin.AND)
        ? restated.args().stream().anyMatch(Restatement::isKnown)
        : restated.args().stream().allMatch(Restatement::isKnown);
  }

  private Expr restateDistance(Expr distance) {
    int[] mark = {left.size(), right.size()};
    Expr restated = restate(distance);
    if (isKnown(restated)) {
      return restated;
    }
    forgetAxesSince(mark);
    return new Expr.Column(UNKNOWN, distance.type());
  }

  private boolean add(Expr conjunct) {
    if (Exprs.isVolatile(conjunct)) {
      obstacle = "it is volatile";
      return false;
    }
    if (Exprs.isCall(conjunct, Builtin.NOT_EQUAL) && reads(conjunct) == Reads.BOTH) {
      obstacle = "<> rules out too few pairs";
      return false;
    }
    Expr required = BoxAnalysis.mustBeTrue(conjunct);
    if (Exprs.isCall(required, Builtin.AND)) {
      return Exprs.conjuncts(required).stream().map(this::add).reduce(false, Boolean::logicalOr);
    }
    List<Expr> args = required.args();
    if (Exprs.isCall(required, Builtin.BETWEEN)) {
      return add(
          Exprs.and(
              List.of(
                  Exprs.predicate(Builtin.GREATER_OR_EQUAL, args.get(0), args.get(1)),
                  Exprs.predicate(Builtin.LESS_OR_EQUAL, args.get(0), args.get(2)))));
    }
    boolean added = addComparison(required) || addTerm(required);
    return (required instanceof Expr.Call call && addEdges(call, added)) || added;
  }

  private boolean addTerm(Expr conjunct) {
    int[] mark = {left.size(), right.size()};
    Expr term = restate(conjunct);
    if (isKnown(term)) {
      terms.add(term);
      return true;
    }
    forgetAxesSince(mark);
    return false;
  }

  private boolean addComparison(Expr conjunct) {
    boolean equal = Exprs.isCall(conjunct, Builtin.EQUAL);
    boolean less =
        Exprs.isCall(conjunct, Builtin.LESS) || Exprs.isCall(conjunct, Builtin.LESS_OR_EQUAL);
    boolean greater =
        Exprs.isCall(conjunct, Builtin.GREATER) || Exprs.isCall(conjunct, Builtin.GREATER_OR_EQUAL);
    if (!equal && !less && !greater) {
      return false;
    }
    boolean leftFirst = reads(conjunct.args().getFirst()) == Reads.LEFT;
    Expr ofLeft = conjunct.args().get(leftFirst ? 0 : 1);
    Expr ofRight = conjunct.args().get(leftFirst ? 1 : 0);
    if (reads(ofLeft) != Reads.LEFT
        || reads(ofRight) != Reads.RIGHT
        || !ofLeft.type().equals(ofRight.type())
        || !Axis.isNarrow(ofLeft.type())) {
      return false;
    }
    Axis first = new Axis.Value(ofLeft);
    Axis second = new Axis.Value(ofRight);
    return equal
        ? compare(first, second, true) && compare(first, second, false)
        : compare(first, second, less == leftFirst);
  }

  /// For a call such as `in_polygon(a.lon, a.lat, b.wkt)`, whose implies hook needs the text as a
  /// constant and so could tell the planner nothing.
  ///
  /// @param bounded whether the call's other hooks are in use already
  private boolean addEdges(Expr.Call call, boolean bounded) {
    if (!Exprs.isPluginCall(call) || !PluginFunction.of(call).has(Hooks.Kind.IMPLIES)) {
      return false;
    }
    List<Expr> args = call.args();
    List<Expr> varying =
        args.stream().filter(arg -> reads(arg) == Reads.LEFT || reads(arg) == Reads.RIGHT).toList();
    Optional<Expr> text =
        varying.stream()
            .filter(arg -> arg.type().layout() == Layout.BYTES)
            .reduce((_, last) -> last);
    // A source within the call's columns is most likely its rule, which spares asking for each row.
    boolean served = bounded || sources.stream().anyMatch(source -> readsWithin(source, call));
    if (varying.isEmpty() || (served && text.isEmpty())) {
      return false;
    }
    Reads shapes = reads(text.orElse(varying.getLast()));
    Reads points = shapes == Reads.LEFT ? Reads.RIGHT : Reads.LEFT;
    List<Integer> own =
        IntStream.range(0, args.size()).filter(i -> reads(args.get(i)) == shapes).boxed().toList();
    boolean added = false;
    for (int index = 0; index < args.size() && !own.isEmpty(); index++) {
      if (reads(args.get(index)) == points && Axis.isNarrow(args.get(index).type())) {
        Axis point = new Axis.Value(args.get(index));
        for (boolean upper : List.of(false, true)) {
          Axis edge = new Axis.Edge(call, own, index, upper);
          added |=
              points == Reads.LEFT ? compare(point, edge, upper) : compare(edge, point, !upper);
        }
      }
    }
    return added;
  }

  /// False if a side has no room for another axis.
  private boolean compare(Axis ofLeft, Axis ofRight, boolean leftAtMost) {
    int first = place(left, ofLeft);
    int second = place(right, ofRight);
    return first >= 0 && second >= 0 && comparisons.add(new Comparison(first, second, leftAtMost));
  }

  private Expr restate(Expr expr) {
    Reads reads = reads(expr);
    if (reads == Reads.NOTHING) {
      return expr;
    }
    if (reads != Reads.BOTH && Intervals.isOrdered(expr.type())) {
      int axis = place(reads == Reads.LEFT ? left : right, new Axis.Value(expr));
      return axis < 0
          ? unknown(expr, "it reads more than " + MOST_AXES + " values of one side")
          : new Expr.Column(reads == Reads.LEFT ? axis : MOST_AXES + axis, expr.type());
    }
    if (!(expr instanceof Expr.Call call)) {
      return unknown(expr, "values of type " + expr.type() + " have no bounds");
    }
    if (!Exprs.isPluginCall(call)) {
      // A difference of times has no bounds of its own, but what compares it has.
      return Bounds.understands(call) || call.type().kind() == Kind.INTERVAL
          ? restateArguments(call)
          : unknown(call, call.function().sqlName() + " has no bounds for such arguments");
    }
    return BoxAnalysis.hasHook(call)
        ? restateArguments(call)
        : unknown(call, call.function().sqlName() + " has no bounds or propagate hook");
  }

  private Expr restateArguments(Expr.Call call) {
    return call.withArgs(call.args().stream().map(this::restate).toList());
  }

  private Expr unknown(Expr expr, String why) {
    if (obstacle == null) {
      obstacle = why;
    }
    return new Expr.Column(UNKNOWN, expr.type());
  }

  private void forgetAxesSince(int[] mark) {
    left.subList(mark[0], left.size()).clear();
    right.subList(mark[1], right.size()).clear();
  }

  private static int place(List<Axis> axes, Axis axis) {
    if (!axes.contains(axis) && axes.size() < MOST_AXES) {
      axes.add(axis);
    }
    return axes.indexOf(axis);
  }

  private static boolean readsWithin(Expr expr, Expr other) {
    BitSet columns = Exprs.columns(expr);
    columns.andNot(Exprs.columns(other));
    return columns.isEmpty();
  }

  private Reads reads(Expr expr) {
    BitSet columns = Exprs.columns(expr);
    boolean readsLeft = columns.intersects(leftColumns);
    columns.andNot(leftColumns);
    if (columns.isEmpty()) {
      return readsLeft ? Reads.LEFT : Reads.NOTHING;
    }
    return readsLeft ? Reads.BOTH : Reads.RIGHT;
  }
}
