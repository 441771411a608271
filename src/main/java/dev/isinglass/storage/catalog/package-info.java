/// Turns the files of the data folder into tables.
@NullMarked
package dev.isinglass.storage.catalog;

import org.jspecify.annotations.NullMarked;
