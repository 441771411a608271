/// A server of PostgreSQL's protocol, version 3.0: the port, TLS and logging in.
@NullMarked
package dev.isinglass.postgres;

import org.jspecify.annotations.NullMarked;
