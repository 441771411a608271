package dev.isinglass.exec.scalar;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers a function's last result, for an argument that is nearly always a constant.
final class LastValue<K, V> {
  private final Function<K, V> function;
  private @Nullable K key;
  private @Nullable V value;

  LastValue(Function<K, V> function) {
    this.function = function;
  }

  V of(K wanted) {
    if (value == null || !wanted.equals(key)) {
      value = function.apply(wanted);
      key = wanted;
    }
    return value;
  }
}
