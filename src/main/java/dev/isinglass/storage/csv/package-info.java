/// CSV and TSV files, as people save them.
@NullMarked
package dev.isinglass.storage.csv;

import org.jspecify.annotations.NullMarked;
