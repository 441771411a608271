package dev.isinglass.exec.index;

import dev.isinglass.exec.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/// Walks a tree of left rows and the tree of right rows together, and gives each small group of
/// left rows its shortlist.
///
/// A left node inherits its parent's list and drops what it cannot match. One question to the
/// propagate hooks gives a box to test all entries with; the bounds hooks are asked about an entry
/// only where that box has stopped helping, and enough pairs depend on it. So a hook is called for
/// boxes of rows, and seldom for one.
final class RangeSearch implements Task {
  /// A subtree of up to this many left rows is searched in one step.
  private static final int STEP_ROWS = 1 << 11;

  /// A group with fewer pairs than this has them tested: halving it would cost more than it saves.
  private static final int FEW_PAIRS = 112;

  /// The same for each row of a leaf, which can only fall apart into single rows.
  private static final int FEW_PAIRS_PER_ROW = 32;

  /// What a pair costs that a comparison of keys rules out, where testing one costs 1.
  private static final double COST_OF_COMPARING = 1.0 / 16;

  /// The bounds are asked about an entry that stands for this many pairs.
  private static final int PAIRS_PER_QUESTION = 32;

  /// The same, after they have ruled out next to nothing for the parent.
  private static final int PAIRS_PER_DOUBTFUL_QUESTION = 128;

  /// The bounds are asked once the reach has failed to shorten the list this many times in a row.
  private static final int MOST_STALLS = 2;

  /// While a list is handed down, each entry holds at most this share of its rows.
  private static final int COARSE = 8;

  private static final int FINE = 64;
  private static final int LONGEST_LIST = 128;
  private static final int LONGEST_BRIEF_LIST = 24;

  /// What the shortlists may take for each left row, before they are kept brief.
  static final int LIST_BYTES_PER_ROW = 64;

  /// The entries that a left entry may match, and how the search has fared on the way to it.
  private static final class Remaining {
    final int[] entries = new int[LONGEST_LIST + BoxTree.LEAF_POINTS];
    int count;
    long points;
    int stalls;
    boolean doubtful;
  }

  private record Subtree(int node, Remaining inherited) {}

  private final IndexedCondition condition;
  private final BoxTree left;
  private final BoxTree right;
  private final Shortlists shortlists;
  private final Deque<Subtree> waiting = new ArrayDeque<>();
  private final List<Remaining> levels = new ArrayList<>();
  private final Box group;
  private final Box among;
  private final Box reach;

  /// The fewest points of an entry that the bounds are asked about, for the left entry at hand.
  private int worthAsking;

  /// Of late, what a listed pair has cost on average.
  private double pairCost = 1;

  RangeSearch(IndexedCondition condition, BoxTree left, BoxTree right, Shortlists shortlists) {
    this.condition = condition;
    this.left = left;
    this.right = right;
    this.shortlists = shortlists;
    this.group = new Box(left.points().axes());
    this.among = new Box(right.points().axes());
    this.reach = new Box(right.points().axes());
    Remaining all = new Remaining();
    all.entries[all.count++] = BoxTree.ROOT;
    all.points = right.points().count();
    all.stalls = MOST_STALLS;
    waiting.add(new Subtree(BoxTree.ROOT, all));
  }

  @Override
  public Progress step() {
    condition.ask(right.points(), this::searchNext);
    return waiting.isEmpty() ? Progress.DONE : Progress.MORE;
  }

  private void searchNext(Inquiry inquiry) {
    while (!waiting.isEmpty()) {
      Subtree next = waiting.getFirst();
      if (left.size(next.node()) <= STEP_ROWS) {
        search(next.node(), next.inherited(), 0, inquiry);
        waiting.pop();
        return;
      }
      Remaining kept = new Remaining();
      narrow(next.node(), next.inherited(), kept, inquiry);
      waiting.pop();
      if (kept.count > 0) {
        waiting.push(new Subtree(BoxTree.greater(next.node()), kept));
        waiting.push(new Subtree(BoxTree.lesser(next.node()), kept));
      }
    }
  }

  private void search(int entry, Remaining inherited, int level, Inquiry inquiry) {
    if (level == levels.size()) {
      levels.add(new Remaining());
    }
    Remaining list = levels.get(level);
    narrow(entry, inherited, list, inquiry);
    if (list.count == 0) {
      return;
    }
    int rows = left.size(entry);
    double costPerRow = pairCost * (double) list.points;
    if (left.isBranch(entry) && rows * costPerRow > FEW_PAIRS) {
      search(BoxTree.lesser(entry), list, level + 1, inquiry);
      search(BoxTree.greater(entry), list, level + 1, inquiry);
    } else if (rows > 1 && !left.isBranch(entry) && costPerRow > FEW_PAIRS_PER_ROW) {
      for (int point = left.from(entry); point < left.to(entry); point++) {
        search(point, list, level + 1, inquiry);
      }
    } else {
      open(list, FINE, inquiry);
      int start = shortlists.add(list.entries, list.count, isShortOfRoom());
      for (int point = left.from(entry), to = left.to(entry); point < to; point++) {
        shortlists.assign(left.points().row(point), point, start);
      }
      if (!condition.pairs().comparisons().isEmpty() && list.points > 0) {
        sampleCost(left.from(entry), list);
      }
    }
  }

  /// Sees how many of one row's candidates the comparisons leave to be tested.
  private void sampleCost(int point, Remaining list) {
    group.set(left.points(), point);
    Inquiry.compare(condition.pairs(), group, reach);
    long kept = 0;
    for (int index = 0; index < list.count; index++) {
      kept += reach.meets(right, list.entries[index]) ? right.size(list.entries[index]) : 0;
    }
    pairCost += (Math.min(1, COST_OF_COMPARING + (double) kept / list.points) - pairCost) / 16;
  }

  /// Makes `kept` hold all of the inherited candidates that a left entry may match.
  private void narrow(int entry, Remaining inherited, Remaining kept, Inquiry inquiry) {
    group.set(left, entry);
    inquiry.about(group, left.points()::scale);
    among.set(right, inherited.entries[0]);
    for (int index = 1; index < inherited.count; index++) {
      among.add(right, inherited.entries[index]);
    }
    if (!inquiry.reach(among, null, reach)) {
      kept.count = 0;
      return;
    }
    worthAsking = Integer.MAX_VALUE;
    filter(inherited, kept, inquiry);
    kept.stalls = isHardlyLess(kept.points, inherited.points) ? inherited.stalls + 1 : 0;
    kept.doubtful = false;
    if (kept.stalls >= MOST_STALLS && inquiry.hasTerms()) {
      long before = kept.points;
      int pairs = inherited.doubtful ? PAIRS_PER_DOUBTFUL_QUESTION : PAIRS_PER_QUESTION;
      worthAsking = (int) Math.ceil(pairs / pairCost / left.size(entry));
      filter(kept, kept, inquiry);
      kept.doubtful =
          isHardlyLess(kept.points, before) && kept.points >= (long) COARSE * worthAsking;
      if (kept.doubtful && inherited.doubtful) {
        // A few large boxes may all touch a ring, or a surface, of which small ones show the shape.
        open(kept, FINE, inquiry);
      }
    }
  }

  private static boolean isHardlyLess(long points, long before) {
    return 8 * points > 7 * before;
  }

  private void filter(Remaining from, Remaining kept, Inquiry inquiry) {
    int count = from.count;
    kept.count = 0;
    kept.points = 0;
    for (int index = 0; index < count; index++) {
      offer(from.entries[index], kept, inquiry);
    }
    open(kept, COARSE, inquiry);
  }

  /// Replaces large entries by those of their children that may match, until none holds more than
  /// one in `parts` of the list's points.
  private void open(Remaining list, int parts, Inquiry inquiry) {
    int longest = isShortOfRoom() ? LONGEST_BRIEF_LIST : LONGEST_LIST;
    for (boolean opened = true; opened; ) {
      opened = false;
      for (int index = list.count - 1; index >= 0 && list.count < longest; index--) {
        int entry = list.entries[index];
        if (entry >= 0 || (long) right.size(entry) * parts <= list.points) {
          continue;
        }
        opened = true;
        list.entries[index] = list.entries[--list.count];
        list.points -= right.size(entry);
        boolean branch = right.isBranch(entry);
        int child = branch ? BoxTree.greater(entry) : right.from(entry);
        for (int end = branch ? child + 2 : right.to(entry); child < end; child++) {
          offer(child, list, inquiry);
        }
      }
    }
  }

  private void offer(int entry, Remaining list, Inquiry inquiry) {
    if (reach.meets(right, entry)) {
      int size = right.size(entry);
      if (size < worthAsking || inquiry.mayMatch(right, entry)) {
        list.entries[list.count++] = entry;
        list.points += size;
      }
    }
  }

  private boolean isShortOfRoom() {
    return shortlists.bytes()
        > (long) LIST_BYTES_PER_ROW * Math.max(1 << 14, left.points().count());
  }
}
