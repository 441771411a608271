/// Named arrays over shared dimensions, as NetCDF and Zarr both hold them, and reading boxes of
/// them.
@NullMarked
package dev.isinglass.storage.array.model;

import org.jspecify.annotations.NullMarked;
