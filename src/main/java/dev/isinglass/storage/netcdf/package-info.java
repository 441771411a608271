/// NetCDF files: the classic formats, and NetCDF-4's use of HDF5.
@NullMarked
package dev.isinglass.storage.netcdf;

import org.jspecify.annotations.NullMarked;
