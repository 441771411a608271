package dev.isinglass.storage.array.model;

import java.util.List;
import java.util.Map;

/// What one NetCDF file or Zarr store holds.
///
/// @param groups the root first, and every group before those within it
/// @param hasDefaultFills whether [Element#defaultFill] marks a value as missing
public record Dataset(List<Group> groups, boolean hasDefaultFills) {
  /// Variables that may share dimensions.
  ///
  /// @param path such as `/` or `/a/b`
  public record Group(String path, List<Variable> variables, Map<String, Attribute> attributes) {
    public boolean encloses(Group other) {
      return other.path.startsWith(path.equals("/") ? path : path + "/");
    }
  }
}
