/// The compressions and checksums of array chunks.
@NullMarked
package dev.isinglass.storage.array.codec;

import org.jspecify.annotations.NullMarked;
