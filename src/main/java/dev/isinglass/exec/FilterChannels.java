package dev.isinglass.exec;

import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.OwnBounds;
import dev.isinglass.plan.physical.DynamicFilter.Cutoff;
import dev.isinglass.plan.physical.DynamicFilter.JoinBounds;
import dev.isinglass.plan.physical.DynamicFilter.JoinKeys;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What the operators of one run have published on its plan's dynamic filters. Safe for many
/// threads.
public final class FilterChannels {
  /// Says which values may have a partner. Safe for many threads.
  public interface Membership {
    /// Keeps, in order, those of `rows[0..count)` whose value in `keys` may be among the join's
    /// keys, and returns their number.
    int retain(Vector keys, int[] rows, int count);
  }

  /// The boxed least and greatest key, both null if there is no key at all. NULL matches nothing.
  ///
  /// @param membership a finer test, where it is cheap enough to pay
  public record Keys(@Nullable Object min, @Nullable Object max, @Nullable Membership membership) {}

  private final Map<JoinKeys, Keys> keys = new ConcurrentHashMap<>();
  private final Set<JoinKeys> withdrawn = ConcurrentHashMap.newKeySet();
  private final Map<JoinBounds, OwnBounds> bounds = new ConcurrentHashMap<>();
  private final Map<Cutoff, Expr.Literal> cutoffs = new ConcurrentHashMap<>();

  public void publish(JoinKeys filter, Keys summary) {
    keys.put(filter, summary);
  }

  public void publish(JoinBounds filter, OwnBounds rightRows) {
    bounds.put(filter, rightRows);
  }

  /// Sets the first key of a row that enough others precede or equal; it may be NULL or NaN.
  public void publish(Cutoff filter, Expr.Literal key) {
    cutoffs.put(filter, key);
  }

  /// Publishes a key unless a better one stands.
  public void offer(Cutoff filter, Expr.Literal key) {
    cutoffs.merge(
        filter,
        key,
        (old, fresh) ->
            (Order.compareBoxed(fresh.value(), old.value()) > 0) == filter.descending()
                ? fresh
                : old);
  }

  /// Says that some keys could not be computed, so that no summary of the others holds.
  public void withdraw(JoinKeys filter) {
    withdrawn.add(filter);
  }

  /// Empty if the join had nothing useful to say.
  public Optional<Keys> of(JoinKeys filter) {
    return withdrawn.contains(filter) ? Optional.empty() : Optional.ofNullable(keys.get(filter));
  }

  public Optional<OwnBounds> of(JoinBounds filter) {
    return Optional.ofNullable(bounds.get(filter));
  }

  /// Empty until enough rows have been seen.
  public Optional<Expr.Literal> of(Cutoff filter) {
    return Optional.ofNullable(cutoffs.get(filter));
  }
}
