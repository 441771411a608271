package dev.isinglass.exec.index;

import dev.isinglass.hooks.OwnBounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.hooks.pair.Axis;
import dev.isinglass.sdk.Interval;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Asks the tree of a join's right rows whether any may match the left rows of a file, a row group
/// or a page.
record ScanCheck(IndexedCondition condition, BoxTree tree) implements OwnBounds {
  /// A search that has put this many questions gives up, and has the rows read.
  private static final int MOST_QUESTIONS = 512;

  @Override
  public boolean asksHooks() {
    return condition.analysis().asksHooks();
  }

  @Override
  public Interval bounds(Interval[] values, PluginBounds hooks) {
    return Interval.ofBoolean(mayMatch(values, hooks), true, false);
  }

  /// False only if no right row matches any left row with such values.
  private boolean mayMatch(Interval[] values, PluginBounds hooks) {
    List<Axis> axes = condition.pairs().left();
    Box left = new Box(axes.size());
    @Nullable Interval[] known = new Interval[axes.size()];
    for (int axis = 0, next = 0; axis < axes.size(); axis++) {
      if (axes.get(axis) instanceof Axis.Value value) {
        Interval range = values[next++];
        known[axis] = range;
        if (Axis.isNarrow(value.type())) {
          left.limit(axis, range, new Scale(value.type(), null));
        }
      }
    }
    Inquiry inquiry = new Inquiry(condition, tree.points(), hooks);
    inquiry.about(left, known);
    Box all = new Box(tree.points().axes());
    Box reach = new Box(tree.points().axes());
    all.set(tree, BoxTree.ROOT);
    return inquiry.reach(all, null, reach)
        && search(BoxTree.ROOT, reach, inquiry, MOST_QUESTIONS) < 0;
  }

  /// The questions that are left; negative if a point of the entry may match.
  private int search(int entry, Box reach, Inquiry inquiry, int questions) {
    if (!reach.meets(tree, entry)) {
      return questions;
    }
    int left = questions - 1;
    if (!inquiry.mayMatch(tree, entry)) {
      return left;
    }
    if (entry >= 0) {
      return -1;
    }
    boolean branch = tree.isBranch(entry);
    int child = branch ? BoxTree.greater(entry) : tree.from(entry);
    for (int end = branch ? child + 2 : tree.to(entry); child < end && left >= 0; child++) {
      left = search(child, reach, inquiry, left);
    }
    return left;
  }
}
