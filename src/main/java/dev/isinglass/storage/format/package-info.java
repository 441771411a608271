/// What a file format implements so that its files can be tables.
@NullMarked
package dev.isinglass.storage.format;

import org.jspecify.annotations.NullMarked;
