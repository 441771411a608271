package dev.isinglass.expr.function;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers a function's last result, for an argument that is nearly always a constant.
public final class LastValue<K, V> {
  private final Function<K, V> function;
  private @Nullable K key;
  private @Nullable V value;

  public LastValue(Function<K, V> function) {
    this.function = function;
  }

  public V of(K wanted) {
    if (value == null || !wanted.equals(key)) {
      value = function.apply(wanted);
      key = wanted;
    }
    return value;
  }
}
