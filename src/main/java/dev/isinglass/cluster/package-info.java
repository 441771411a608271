/// The server's side of a cluster: what goes there, in which stages, and how the rows come back.
@NullMarked
package dev.isinglass.cluster;

import org.jspecify.annotations.NullMarked;
