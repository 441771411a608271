/// Encodes a result as Arrow, JSON, CSV, Parquet or multipart, free of any web framework.
@NullMarked
package dev.isinglass.http.format;

import org.jspecify.annotations.NullMarked;
