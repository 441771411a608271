/// The framing of PostgreSQL's messages, and its error codes.
@NullMarked
package dev.isinglass.postgres.wire;

import org.jspecify.annotations.NullMarked;
