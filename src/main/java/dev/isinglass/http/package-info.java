/// The HTTP service: its routes, its start and its end. The only code that knows Quarkus.
@NullMarked
package dev.isinglass.http;

import org.jspecify.annotations.NullMarked;
