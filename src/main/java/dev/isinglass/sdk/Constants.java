package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of one call that are the same in every row of a query. */
public final class Constants {
  private final List<@Nullable Object> values;

  Constants(List<? extends @Nullable Object> values) {
    this.values = new ArrayList<>(values);
  }

  /** The number of arguments in the call, constant or not. */
  public int size() {
    return values.size();
  }

  /** The argument in its type's Java class, or empty if it varies or is NULL. */
  public <T> Optional<T> get(int index, Class<T> javaClass) {
    return Optional.ofNullable(values.get(index)).map(javaClass::cast);
  }
}
