package dev.isinglass.plan.join;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.join.JoinGraph.Part;
import dev.isinglass.plan.logical.JoinRegion;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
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
    Deque<Expr> unsafe =
        new ArrayDeque<>(conditions.stream().filter(term -> !Predicates.isSafe(term)).toList());
    List<Expr> last = new ArrayList<>();
    while (unsafe.stream().anyMatch(term -> isKey(term, graph, parts))) {
      Expr condition = unsafe.remove();
      List<Part> read = partsRead(condition, graph, parts);
      if (read.isEmpty() || Exprs.isVolatile(condition)) {
        last.add(condition);
        continue;
      }
      parts.removeIf(part -> read.stream().anyMatch(other -> other.leaves().equals(part.leaves())));
      Part end = read.getLast();
      parts.add(
          read.size() == 1
              ? new Part(
                  end.leaves(),
                  filtered(end.relation(), List.of(condition)),
                  end.rows(),
                  end.cost())
              : graph.join(
                  search.product(read.subList(0, read.size() - 1)), end, List.of(condition)));
    }
    last.addAll(unsafe);
    return filtered(search.product(parts).relation(), last);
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
