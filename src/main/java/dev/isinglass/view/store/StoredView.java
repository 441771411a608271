package dev.isinglass.view.store;

import org.jspecify.annotations.Nullable;

/// A view as it is stored.
///
/// @param copy null unless it is materialized
public record StoredView(String name, String query, @Nullable StoredCopy copy) {
  /// The same query, run wherever it is named.
  public StoredView plain() {
    return new StoredView(name, query, null);
  }
}
