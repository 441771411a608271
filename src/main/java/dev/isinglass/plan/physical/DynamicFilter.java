package dev.isinglass.plan.physical;

import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Traits;
import dev.isinglass.hooks.OwnBounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.sdk.Interval;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A channel from an operator to scans below it. It only ever says which rows the operator will
/// discard, so a scan may ignore it. Plans are not reused, so the channel holds its own state.
public sealed interface DynamicFilter {
  /// A scan's end of a channel.
  ///
  /// @param value what the channel limits, over the scan's output columns
  record Use(DynamicFilter filter, Expr value) {}

  /// A join's keys. The join publishes them after building and before it starts its left input.
  final class JoinKeys implements DynamicFilter {
    /// Says which values may have a partner. Safe for many threads.
    public interface Membership {
      /// Keeps, in order, those of `rows[0..count)` whose value in `keys` may be among the join's
      /// keys, and returns their number.
      int retain(Vector keys, int[] rows, int count);
    }

    /// The boxed least and greatest key, both null if there is no key at all. NULL matches nothing.
    ///
    /// @param membership a finer test, where it is cheap enough to pay
    public record Summary(
        @Nullable Object min, @Nullable Object max, @Nullable Membership membership) {}

    private final int key;
    private volatile @Nullable Summary summary;
    private volatile boolean withdrawn;

    /// A filter on the join's `key`-th pair of keys.
    public JoinKeys(int key) {
      this.key = key;
    }

    public int key() {
      return key;
    }

    public void publish(Summary keys) {
      summary = keys;
    }

    /// Says that some keys could not be computed, so that no summary of the others holds.
    public void withdraw() {
      withdrawn = true;
    }

    /// Empty if the join had nothing useful to say.
    public Optional<Summary> summary() {
      return withdrawn ? Optional.empty() : Optional.ofNullable(summary);
    }
  }

  /// What a join's right rows can match by the bounds of its condition. The join publishes that
  /// after building and before it starts its left input.
  ///
  /// A use's value is a call of this on the join's left axes, which a scan adds to what it prunes
  /// by. It is never evaluated for a row.
  final class JoinBounds implements DynamicFilter, OwnBounds {
    /// Safe for many threads.
    public interface Test {
      /// False only if no right row matches any left row with such values.
      boolean mayMatch(Interval[] values, PluginBounds hooks);

      boolean asksHooks();
    }

    private volatile @Nullable Test test;

    public void publish(Test rightRows) {
      test = rightRows;
    }

    public boolean isPublished() {
      return test != null;
    }

    @Override
    public Interval bounds(Interval[] arguments, PluginBounds hooks) {
      Test known = test;
      return Interval.ofBoolean(known == null || known.mayMatch(arguments, hooks), true, false);
    }

    @Override
    public boolean asksHooks() {
      Test known = test;
      return known != null && known.asksHooks();
    }

    @Override
    public String key() {
      return sqlName();
    }

    @Override
    public String sqlName() {
      return "may_match";
    }

    @Override
    public boolean isVolatile() {
      return false;
    }

    @Override
    public boolean canFail(Expr.Call call) {
      return false;
    }

    @Override
    public int cost(Expr.Call call) {
      return Traits.COSTLY;
    }

    @Override
    public List<Expr> strictArguments(Expr.Call call) {
      return List.of();
    }
  }

  /// A top-k's cut-off on its first key. Rows that sort strictly after it cannot win; ties can.
  ///
  /// A scan that uses one visits its most promising row groups first, through
  /// `Source.splitToVisit`, and keeps their numbers in file order so that ties break as without it.
  final class Cutoff implements DynamicFilter {
    private final boolean descending;
    private final boolean nullsFirst;
    private volatile Expr.@Nullable Literal value;

    public Cutoff(boolean descending, boolean nullsFirst) {
      this.descending = descending;
      this.nullsFirst = nullsFirst;
    }

    public boolean descending() {
      return descending;
    }

    public boolean nullsFirst() {
      return nullsFirst;
    }

    /// Sets the first key of a row that enough others precede or equal; it may be NULL or NaN.
    public void publish(Expr.Literal key) {
      value = key;
    }

    /// Empty until enough rows have been seen.
    public Optional<Expr.Literal> value() {
      return Optional.ofNullable(value);
    }
  }
}
