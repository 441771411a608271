package dev.isinglass.plan.join;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.join.JoinGraph.Part;
import dev.isinglass.plan.logical.JoinRegion;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/// Orders each region of inner joins, and moves semi and anti joins to where they do most good.
///
/// Conditions that can fail are applied last, in their own order, unless one of them is the only
/// equality between two parts: that join needs it as its key.
public final class JoinOrder {
  /// A semi join that keeps less than this is worth applying before the inner joins.
  private static final double SELECTIVE_SHARE = 0.5;

  private final Workspace workspace;
  private final Estimator estimator;

  private JoinOrder(Workspace workspace, Estimator estimator) {
    this.estimator = estimator;
    this.workspace = workspace;
  }

  public static Relation apply(Relation plan, Workspace workspace, Estimator estimator) {
    return new JoinOrder(workspace, estimator).order(plan);
  }

  private Relation order(Relation node) {
    if (node instanceof With(var store, var definition, var body)) {
      Relation ordered = order(definition);
      estimator.introduce(new With(store, ordered, body));
      return new With(store, ordered, order(body));
    }
    estimator.introduce(node);
    // The semi and anti joins that stand directly on the region, lowest first.
    Deque<Pair> filters = new ArrayDeque<>();
    Relation below = node;
    while (below instanceof Pair pair && isMovableFilter(pair)) {
      filters.addFirst(pair);
      below = pair.left();
    }
    if (!(below instanceof Pair root && root.kind() == JoinKind.INNER)) {
      return node.mapInputs(this::order);
    }
    JoinRegion region = JoinRegion.of(root);
    List<Relation> leaves = new ArrayList<>(region.leaves().stream().map(this::order).toList());
    List<Pair> late = new ArrayList<>();
    for (Pair original : filters) {
      Pair filter = original.with(original.left(), order(original.right()), original.conditions());
      if (!applyEarly(filter, leaves)) {
        late.add(filter);
      }
    }
    Relation tree = join(leaves, region.conditions());
    for (Pair filter : late) {
      tree = insert(filter, tree, smallestInput(filter, tree));
    }
    return tree;
  }

  private static boolean isMovableFilter(Pair pair) {
    return (pair.kind() == JoinKind.SEMI || pair.kind() == JoinKind.ANTI)
        && !pair.isGate()
        && Predicates.allSafe(pair.conditions());
  }

  private boolean applyEarly(Pair filter, List<Relation> leaves) {
    for (int i = 0; i < leaves.size(); i++) {
      Pair onLeaf = filter.with(leaves.get(i), filter.right(), filter.conditions());
      if (filter.kind() == JoinKind.SEMI
          && fits(filter, leaves.get(i))
          && estimator.keptShare(onLeaf) < SELECTIVE_SHARE) {
        leaves.set(i, onLeaf);
        return true;
      }
    }
    return false;
  }

  private static boolean fits(Pair filter, Relation input) {
    BitSet available = Relations.gives(input);
    available.or(Relations.gives(filter.right()));
    return JoinGraph.covers(available, Relations.reads(filter.conditions()));
  }

  /// The part of the join tree with the fewest rows that has all the columns that the filter reads.
  private Relation smallestInput(Pair filter, Relation tree) {
    Relation smallest = tree;
    for (Relation input : partsOf(tree)) {
      if (fits(filter, input)) {
        Relation candidate = smallestInput(filter, input);
        smallest = estimator.rows(candidate) < estimator.rows(smallest) ? candidate : smallest;
      }
    }
    return smallest;
  }

  private static List<Relation> partsOf(Relation tree) {
    if (JoinRegion.isInnerJoin(tree)) {
      return tree.inputs();
    }
    return tree instanceof Pair pair && isMovableFilter(pair) ? List.of(pair.left()) : List.of();
  }

  @SuppressWarnings(
      "ReferenceEquality") // The place is a node, and equal nodes may stand elsewhere.
  private static Relation insert(Pair filter, Relation tree, Relation place) {
    if (tree == place) {
      return filter.with(tree, filter.right(), filter.conditions());
    }
    return tree instanceof Pair ? tree.mapInputs(input -> insert(filter, input, place)) : tree;
  }

  private Relation join(List<Relation> leaves, List<Expr> conditions) {
    JoinGraph graph =
        new JoinGraph(leaves, conditions.stream().filter(Predicates::isSafe).toList(), estimator);
    JoinSearch search = new JoinSearch(graph, workspace);
    List<Part> parts = new ArrayList<>(search.components());
    List<Expr> earlier = new ArrayList<>();
    List<Expr> waiting = new ArrayList<>();
    for (Expr condition : conditions) {
      if (Predicates.isSafe(condition)) {
        earlier.add(condition);
        continue;
      }
      waiting.add(condition);
      if (Exprs.isVolatile(condition)) {
        continue;
      }
      earlier.add(condition);
      if (isKey(condition, graph, parts)) {
        Part end = partsRead(condition, graph, parts).getLast();
        BitSet joined = reach(condition, earlier, graph, parts);
        List<Part> others =
            parts.stream()
                .filter(
                    part -> part.leaves().intersects(joined) && !part.leaves().equals(end.leaves()))
                .toList();
        List<Expr> due =
            waiting.stream()
                .filter(
                    term ->
                        !Exprs.isVolatile(term) && JoinGraph.covers(joined, graph.leavesOf(term)))
                .toList();
        waiting.removeAll(due);
        parts.removeIf(part -> part.leaves().intersects(joined));
        parts.add(inWrittenOrder(graph.join(search.product(others), end, due), conditions));
      }
    }
    return filtered(search.product(parts).relation(), waiting);
  }

  /// The leaves of the parts that a key reads, and of those that earlier conditions tie to them:
  /// such a condition may remove the rows on which the key would fail.
  private static BitSet reach(Expr key, List<Expr> earlier, JoinGraph graph, List<Part> parts) {
    BitSet reached = graph.leavesOf(key);
    List<BitSet> ties =
        Relations.concat(
            parts.stream().map(Part::leaves).toList(),
            earlier.stream().map(graph::leavesOf).toList());
    for (int size = 0; size < reached.cardinality(); ) {
      size = reached.cardinality();
      ties.stream().filter(reached::intersects).forEach(reached::or);
    }
    return reached;
  }

  /// A condition that follows the key need not be tested before it, which would take a nested loop.
  private static Part inWrittenOrder(Part part, List<Expr> written) {
    Pair join = (Pair) part.relation();
    List<Expr> conditions =
        join.conditions().stream().sorted(Comparator.comparingInt(written::indexOf)).toList();
    return new Part(
        part.leaves(), join.with(join.left(), join.right(), conditions), part.rows(), part.cost());
  }

  private static boolean isKey(Expr condition, JoinGraph graph, List<Part> parts) {
    return JoinGraph.isEquality(condition) && partsRead(condition, graph, parts).size() > 1;
  }

  private static List<Part> partsRead(Expr condition, JoinGraph graph, List<Part> parts) {
    BitSet read = graph.leavesOf(condition);
    return parts.stream().filter(part -> part.leaves().intersects(read)).toList();
  }

  private static Relation filtered(Relation tree, List<Expr> conditions) {
    return tree instanceof Pair pair && pair.kind() == JoinKind.INNER
        ? pair.with(pair.left(), pair.right(), Relations.concat(pair.conditions(), conditions))
        : Relations.where(tree, conditions);
  }
}
