/// The server's side of Spark: it builds, starts and watches the driver, and needs none of Spark's
/// classes.
@NullMarked
package dev.isinglass.cluster.spark;

import org.jspecify.annotations.NullMarked;
