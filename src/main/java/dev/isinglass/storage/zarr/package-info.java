/// Zarr stores, versions 2 and 3.
@NullMarked
package dev.isinglass.storage.zarr;

import org.jspecify.annotations.NullMarked;
