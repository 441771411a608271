/// Errors as application/problem+json.
@NullMarked
package dev.isinglass.http.problem;

import org.jspecify.annotations.NullMarked;
