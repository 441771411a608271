package dev.isinglass.exec.index;

import dev.isinglass.exec.index.DistanceOrder.Place;
import dev.isinglass.sdk.Interval;
import java.util.Arrays;
import java.util.Collections;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/// One left row's search for its nearest matches.
///
/// It first measures the leaf where the best possible distance would lie. That sets a bar, which
/// the propagate hooks turn into a box, and usually few points are in it. Otherwise it visits the
/// rest of the tree best bound first. Each question comes before the change that it leads to, so
/// that [#choose] can start again after a hook has hung.
final class Quest {
  /// Beyond this many waiting entries, nodes are measured whole and not opened.
  private static final int LONGEST_QUEUE = 256;

  /// Beyond this many measured entries, a row with ties is simply paired with every right row.
  private static final int MOST_REMEMBERED = 1024;

  /// An entry that has not been measured.
  ///
  /// @param asked whether the place comes from the entry's own bounds, and not its parent's
  private record Lead(Place place, boolean asked) implements Comparable<Lead> {
    @Override
    public int compareTo(Lead other) {
      int order = place.compareTo(other.place);
      // Among equals the deeper node comes first, to reach a leaf soon.
      return order != 0 ? order : Integer.compare(place.entry(), other.place.entry());
    }
  }

  private final DistanceOrder order;
  private final int wanted;
  private final Points left;
  private final int row;
  private final BoxTree tree;
  private final Box own;
  private final Box scratch;
  private final Box reach;

  /// The best matches so far, the last of them on top.
  private final PriorityQueue<Place> best;

  /// The best match that found no room among them.
  private @Nullable Place runnerUp;

  /// The leaf that was measured first; the rest of the tree hangs off the path to it.
  private int seed;

  private @Nullable PriorityQueue<Lead> leads;
  private boolean over;

  /// The entries chosen so far, of which those from `listed` on are still to be measured.
  private int[] chosen = new int[8];

  private int count;
  private int listed;
  private int listedOfEntry;
  private boolean forgot;
  private long quota;

  Quest(DistanceOrder order, Points left, int row, BoxTree tree) {
    this.order = order;
    this.wanted = order.nearest().count();
    this.left = left;
    this.row = row;
    this.tree = tree;
    this.own = new Box(left.axes());
    this.scratch = new Box(tree.points().axes());
    this.reach = new Box(tree.points().axes());
    this.best = new PriorityQueue<>(Math.min(wanted, 16), Collections.reverseOrder());
    this.quota = wanted;
    own.set(left, row);
  }

  int row() {
    return row;
  }

  /// Whether nothing is left to choose.
  boolean isOver() {
    return over;
  }

  /// Chooses entries to be measured, unless some still wait for that.
  void choose(Inquiry inquiry) {
    if (over || !hasListedAll()) {
      return;
    }
    if (count > MOST_REMEMBERED) {
      forgot = true;
      count = listed = 0;
    }
    inquiry.about(own, left::scale);
    scratch.set(tree, BoxTree.ROOT);
    Place bar = best.size() < wanted ? null : best.element();
    if (!inquiry.reach(scratch, bar == null ? null : order.upTo(bar), reach)) {
      over = true;
    } else if (seed == 0) {
      chooseSeed(inquiry);
    } else if (leads == null && chooseAllInReach()) {
      over = true;
    } else {
      chooseBestFirst(bar, inquiry);
    }
  }

  /// Writes chosen points from `at` on, while there is room, and returns their end.
  int list(int[] points, int at) {
    while (listed < count && at < points.length) {
      int from = tree.from(chosen[listed]);
      int to = tree.to(chosen[listed]);
      int point = from + listedOfEntry;
      for (; point < to && at < points.length; point++) {
        points[at] = point;
        at += reach.meets(tree, point) ? 1 : 0;
      }
      listedOfEntry = point == to ? 0 : point - from;
      listed += point == to ? 1 : 0;
    }
    return at;
  }

  boolean hasListedAll() {
    return listed == count;
  }

  /// Takes a match that was measured.
  void offer(Place match) {
    Place dropped = match;
    if (best.size() < wanted || match.compareTo(best.element()) < 0) {
      dropped = best.size() < wanted ? null : best.remove();
      best.add(match);
    }
    if (dropped != null && (runnerUp == null || dropped.compareTo(runnerUp) < 0)) {
      runnerUp = dropped;
    }
  }

  /// Lists the best matches. If others tie with the last of them, lists all that were measured.
  void deliver(Shortlists shortlists) {
    int[] entries;
    if (runnerUp != null && runnerUp.compareTo(best.element()) == 0) {
      entries = forgot ? new int[] {BoxTree.ROOT} : Arrays.copyOf(chosen, count);
    } else {
      entries = new int[best.size()];
      int index = 0;
      for (Place match : best) {
        entries[index++] = match.entry();
      }
    }
    shortlists.assign(row, row, shortlists.add(entries, entries.length, false));
  }

  private void chooseSeed(Inquiry inquiry) {
    for (int axis = 0; axis < scratch.low.length; axis++) {
      scratch.limit(axis, reach.low[axis], reach.high[axis], reach.flags(axis));
    }
    // Only a guess, so it does not matter what the hooks make of it.
    Box target = new Box(scratch.low.length);
    var _ = inquiry.reach(scratch, order.best(inquiry.distances(scratch)), target);
    int node = BoxTree.ROOT;
    while (tree.isBranch(node) && tree.size(node) >= 4L * wanted) {
      int axis = tree.splitAxis(node);
      int greater = BoxTree.greater(node);
      boolean up =
          axis >= 0
              && (Math.max(target.low[axis], tree.low(node, axis)) >> 1)
                      + (Math.min(target.high[axis], tree.high(node, axis)) >> 1)
                  >= tree.low(greater, axis) >> 1 << 1;
      boolean barred = !reach.meets(tree, up ? greater : BoxTree.lesser(node));
      node = up != barred ? greater : BoxTree.lesser(node);
    }
    seed = node;
    choose(node);
  }

  /// Chooses all points in reach, if they are few.
  private boolean chooseAllInReach() {
    int before = count;
    int limit = before + 24 + 3 * wanted;
    for (int node = ~seed; node > 1; node >>= 1) {
      if (!collect(~(node ^ 1), limit)) {
        count = before;
        return false;
      }
    }
    return true;
  }

  private boolean collect(int node, int limit) {
    if (!reach.meets(tree, node)) {
      return true;
    }
    if (tree.isBranch(node)) {
      return collect(BoxTree.lesser(node), limit) && collect(BoxTree.greater(node), limit);
    }
    for (int point = tree.from(node), to = tree.to(node); point < to; point++) {
      if (reach.meets(tree, point)) {
        choose(point);
      }
    }
    return count <= limit;
  }

  private void chooseBestFirst(@Nullable Place bar, Inquiry inquiry) {
    if (leads == null) {
      leads = new PriorityQueue<>();
      for (int node = ~seed; node > 1; node >>= 1) {
        leads.add(new Lead(Place.first(~(node ^ 1)), false));
      }
    }
    for (long taken = 0; taken < quota; ) {
      Lead lead = leads.peek();
      if (lead == null || (bar != null && lead.place().compareTo(bar) > 0)) {
        over = true;
        return;
      }
      int node = lead.place().entry();
      if (!reach.meets(tree, node)) {
        leads.remove();
      } else if (!lead.asked()) {
        scratch.set(tree, node);
        Interval distances = inquiry.mayMatch(scratch) ? inquiry.distances(scratch) : null;
        leads.remove();
        if (distances != null) {
          leads.add(new Lead(order.first(distances, (int) tree.tag(node), node), true));
        }
      } else if (tree.isBranch(node) && leads.size() < LONGEST_QUEUE && !isSmall(node)) {
        leads.remove();
        int lesser = BoxTree.lesser(node);
        int greater = BoxTree.greater(node);
        boolean onlyOne = !reach.meets(tree, lesser) || !reach.meets(tree, greater);
        leads.add(new Lead(order.within(lead.place(), (int) tree.tag(lesser), lesser), onlyOne));
        leads.add(new Lead(order.within(lead.place(), (int) tree.tag(greater), greater), onlyOne));
      } else {
        leads.remove();
        choose(node);
        taken += tree.size(node);
      }
    }
    quota = Math.min(4 * quota + BoxTree.LEAF_POINTS, Integer.MAX_VALUE);
  }

  /// Whether measuring a node costs less than asking about its children. The longer bounds have
  /// failed to end the search, the less they are trusted to.
  private boolean isSmall(int node) {
    return tree.size(node) <= Math.max(2 * BoxTree.LEAF_POINTS, quota / 32);
  }

  private void choose(int entry) {
    if (count == chosen.length) {
      chosen = Arrays.copyOf(chosen, 2 * count);
    }
    chosen[count++] = entry;
  }
}
