/// Reads a query from a request, and streams its result back.
@NullMarked
package dev.isinglass.http.query;

import org.jspecify.annotations.NullMarked;
