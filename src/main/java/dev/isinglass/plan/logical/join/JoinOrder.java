package dev.isinglass.plan.logical.join;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.logical.join.JoinGraph.Part;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.JoinRegion;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalShare;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.util.BitSets;

/// Orders each region of inner joins, and moves semi and anti joins to where they do most good.
///
/// Conditions that can fail are applied last, in their own order, unless one of them is the only
/// equality between two parts: that join needs it as its key. Likewise one that has bounds, as a
/// plugin's distance does, goes to the join whose index it can drive.
public record JoinOrder(Estimator estimator) implements LogicalProgram {
  /// A semi join that keeps less than this is worth applying before the inner joins.
  private static final double SELECTIVE_SHARE = 0.5;

  @Override
  public LogicalNode apply(LogicalNode node) {
    if (node instanceof LogicalShare share) {
      LogicalNode ordered = apply(share.definition());
      estimator.introduce(new LogicalShare(share.store(), ordered, share.body()));
      return new LogicalShare(share.store(), ordered, apply(share.body()));
    }
    estimator.introduce(node);
    // The semi and anti joins that stand directly on the region, lowest first.
    Deque<LogicalJoin> filters = new ArrayDeque<>();
    LogicalNode below = node;
    while (below instanceof LogicalJoin join && isMovableFilter(join)) {
      filters.addFirst(join);
      below = join.left();
    }
    if (!(below instanceof LogicalJoin root && root.kind() == JoinKind.INNER)) {
      return node.mapInputs(this::apply);
    }
    JoinRegion region = JoinRegion.of(root);
    List<LogicalNode> leaves = new ArrayList<>(region.leaves().stream().map(this::apply).toList());
    List<LogicalJoin> late = new ArrayList<>();
    for (LogicalJoin original : filters) {
      LogicalJoin filter =
          original.with(original.left(), apply(original.right()), original.conditions());
      if (!applyEarly(filter, leaves)) {
        late.add(filter);
      }
    }
    LogicalNode tree = join(leaves, region.conditions());
    for (LogicalJoin filter : late) {
      tree = insert(filter, tree, smallestInput(filter, tree));
    }
    return tree;
  }

  private static boolean isMovableFilter(LogicalJoin join) {
    return (join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI)
        && !join.isGate()
        && Predicates.allSafe(join.conditions());
  }

  private boolean applyEarly(LogicalJoin filter, List<LogicalNode> leaves) {
    for (int i = 0; i < leaves.size(); i++) {
      LogicalJoin onLeaf = filter.with(leaves.get(i), filter.right(), filter.conditions());
      if (filter.kind() == JoinKind.SEMI
          && fits(filter, leaves.get(i))
          && estimator.keptShare(onLeaf) < SELECTIVE_SHARE) {
        leaves.set(i, onLeaf);
        return true;
      }
    }
    return false;
  }

  private static boolean fits(LogicalJoin filter, LogicalNode input) {
    BitSet available = BitSets.union(input.gives(), filter.right().gives());
    return BitSets.contains(available, References.reads(filter.conditions()));
  }

  /// The part of the join tree with the fewest rows that has all the columns that the filter reads.
  private LogicalNode smallestInput(LogicalJoin filter, LogicalNode tree) {
    LogicalNode smallest = tree;
    for (LogicalNode input : partsOf(tree)) {
      if (fits(filter, input)) {
        LogicalNode candidate = smallestInput(filter, input);
        smallest = estimator.rows(candidate) < estimator.rows(smallest) ? candidate : smallest;
      }
    }
    return smallest;
  }

  private static List<LogicalNode> partsOf(LogicalNode tree) {
    if (JoinRegion.isInnerJoin(tree)) {
      return tree.inputs();
    }
    return tree instanceof LogicalJoin join && isMovableFilter(join)
        ? List.of(join.left())
        : List.of();
  }

  private static LogicalNode insert(LogicalJoin filter, LogicalNode tree, LogicalNode place) {
    if (tree.equals(place)) {
      return filter.with(tree, filter.right(), filter.conditions());
    }
    return tree instanceof LogicalJoin
        ? tree.mapInputs(input -> insert(filter, input, place))
        : tree;
  }

  private LogicalNode join(List<LogicalNode> leaves, List<Expr> conditions) {
    JoinGraph graph =
        new JoinGraph(leaves, conditions.stream().filter(Predicates::isSafe).toList(), estimator);
    JoinSearch search = new JoinSearch(graph, leaves.getFirst().workspace());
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
      List<Part> read = partsRead(condition, graph, parts);
      if (read.size() == 1 && drivesTopJoin(condition, read.getFirst())) {
        Part part = read.getFirst();
        if (reach(condition, earlier, graph, parts).equals(part.leaves())) {
          LogicalNode relation = filtered(part.relation(), takeDue(waiting, part.leaves(), graph));
          parts.set(
              parts.indexOf(part), new Part(part.leaves(), relation, part.rows(), part.cost()));
        }
      } else if (read.size() > 1) {
        // The values of several scalar sub-queries meet each other first, and then the table.
        Part end =
            JoinGraph.isEquality(condition)
                ? read.getLast()
                : Collections.max(read.reversed(), Comparator.comparingDouble(Part::rows));
        if (!JoinGraph.isEquality(condition)
            && !Bands.hasBounds(condition, end.relation().gives())) {
          continue;
        }
        BitSet joined = reach(condition, earlier, graph, parts);
        List<Part> others =
            parts.stream()
                .filter(
                    part -> part.leaves().intersects(joined) && !part.leaves().equals(end.leaves()))
                .toList();
        List<Expr> due = takeDue(waiting, joined, graph);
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
        Stream.concat(parts.stream().map(Part::leaves), earlier.stream().map(graph::leavesOf))
            .toList();
    for (int size = 0; size < reached.cardinality(); ) {
      size = reached.cardinality();
      ties.stream().filter(reached::intersects).forEach(reached::or);
    }
    return reached;
  }

  /// A condition that follows the key need not be tested before it, which would take a nested loop.
  private static Part inWrittenOrder(Part part, List<Expr> written) {
    LogicalJoin join = (LogicalJoin) part.relation();
    List<Expr> conditions =
        join.conditions().stream().sorted(Comparator.comparingInt(written::indexOf)).toList();
    return new Part(
        part.leaves(), join.with(join.left(), join.right(), conditions), part.rows(), part.cost());
  }

  /// Removes and returns the waiting conditions that read no other leaves.
  private static List<Expr> takeDue(List<Expr> waiting, BitSet leaves, JoinGraph graph) {
    List<Expr> due =
        waiting.stream()
            .filter(
                term -> !Exprs.isVolatile(term) && BitSets.contains(leaves, graph.leavesOf(term)))
            .toList();
    waiting.removeAll(due);
    return due;
  }

  private static boolean drivesTopJoin(Expr condition, Part part) {
    return part.leaves().cardinality() > 1
        && !JoinGraph.isEquality(condition)
        && part.relation() instanceof LogicalJoin join
        && Bands.hasBounds(condition, join.left().gives());
  }

  private static List<Part> partsRead(Expr condition, JoinGraph graph, List<Part> parts) {
    BitSet read = graph.leavesOf(condition);
    return parts.stream().filter(part -> part.leaves().intersects(read)).toList();
  }

  private static LogicalNode filtered(LogicalNode tree, List<Expr> conditions) {
    return tree instanceof LogicalJoin join && join.kind() == JoinKind.INNER
        ? join.with(join.left(), join.right(), Exprs.concat(join.conditions(), conditions))
        : LogicalFilter.of(tree, conditions);
  }
}
