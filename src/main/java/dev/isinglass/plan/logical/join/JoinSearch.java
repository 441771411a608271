package dev.isinglass.plan.logical.join;

import dev.isinglass.plan.logical.join.JoinGraph.Part;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Joins the leaves that equalities connect, into bushy trees with no cross product: by trying
/// every tree where there are few leaves, and else by always making the smallest join next.
record JoinSearch(JoinGraph graph, Workspace workspace) {
  /// A set of n leaves has up to 3^n ways to be split.
  private static final int MOST_LEAVES_TO_TRY_ALL = 8;

  private record Candidate(Part first, Part second, Part joined) {}

  /// One tree for each connected component.
  List<Part> components() {
    List<Part> leaves = graph.leaves();
    List<Part> trees = new ArrayList<>();
    BitSet done = new BitSet();
    for (int leaf = 0; leaf < leaves.size(); leaf = done.nextClearBit(leaf)) {
      BitSet component = (BitSet) leaves.get(leaf).leaves().clone();
      for (int size = 0; size < component.cardinality(); ) {
        size = component.cardinality();
        component.or(graph.neighboursOf(component));
      }
      done.or(component);
      List<Part> members = component.stream().mapToObj(leaves::get).toList();
      trees.add(
          members.size() <= MOST_LEAVES_TO_TRY_ALL ? cheapest(members) : greedy(members, true));
    }
    return trees;
  }

  /// Joins parts that share no equality.
  Part product(List<Part> parts) {
    return greedy(parts, false);
  }

  private Part cheapest(List<Part> members) {
    @Nullable Part[] best = new Part[1 << members.size()];
    BitSet[] neighbours = new BitSet[best.length];
    for (int set = 1; set < best.length; set++) {
      workspace.checkpoint();
      Part cheapest =
          Integer.bitCount(set) == 1 ? members.get(Integer.numberOfTrailingZeros(set)) : null;
      for (int subset = (set - 1) & set; subset > (set ^ subset); subset = (subset - 1) & set) {
        Part first = best[set ^ subset];
        Part second = best[subset];
        if (first != null && second != null && neighbours[subset].intersects(first.leaves())) {
          Part joined = graph.join(first, second, List.of());
          cheapest = cheapest == null || joined.cost() < cheapest.cost() ? joined : cheapest;
        }
      }
      best[set] = cheapest;
      if (cheapest != null) {
        neighbours[set] = graph.neighboursOf(cheapest.leaves());
      }
    }
    return Objects.requireNonNull(best[best.length - 1]);
  }

  private Part greedy(List<Part> members, boolean neighboursOnly) {
    Set<Part> open = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Part> made = new ArrayList<>();
    PriorityQueue<Candidate> candidates =
        new PriorityQueue<>(Comparator.comparingDouble(candidate -> candidate.joined.rows()));
    Consumer<Part> add =
        part -> {
          workspace.checkpoint();
          BitSet neighbours = graph.neighboursOf(part.leaves());
          for (Part other : made) {
            if (open.contains(other)
                && (!neighboursOnly || neighbours.intersects(other.leaves()))) {
              candidates.add(new Candidate(other, part, graph.join(other, part, List.of())));
            }
          }
          open.add(part);
          made.add(part);
        };
    members.forEach(add);
    while (open.size() > 1) {
      Candidate next = candidates.remove();
      if (open.contains(next.first) && open.contains(next.second)) {
        open.remove(next.first);
        open.remove(next.second);
        add.accept(next.joined);
      }
    }
    return made.getLast();
  }
}
