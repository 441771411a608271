/// The parts of HDF5 that hold groups, attributes and arrays. Nothing outside the file is followed.
@NullMarked
package dev.isinglass.storage.hdf5;

import org.jspecify.annotations.NullMarked;
