package dev.isinglass.storage;

import java.util.Locale;

/// The kinds of file that can be read as tables.
public enum FileFormat {
  PARQUET,
  CSV,
  ARROW,
  NETCDF,
  ZARR,
  /// A row for each variable of a NetCDF file or a Zarr store.
  NETCDF_VARIABLES,
  /// A row for each of their attributes.
  NETCDF_ATTRIBUTES;

  /// The table function that reads it.
  public String function() {
    String name = name().toLowerCase(Locale.ROOT);
    return name.contains("_") ? name : "read_" + name;
  }

  /// Such files give way to the others under one table's name, since a folder that holds both
  /// usually holds originals and their conversions.
  public boolean holdsArrays() {
    return this == NETCDF || this == ZARR;
  }
}
