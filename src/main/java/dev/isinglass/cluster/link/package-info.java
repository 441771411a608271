/// What the server and a driver say to each other. It needs only the JDK, since the driver shares
/// it.
@NullMarked
package dev.isinglass.cluster.link;

import org.jspecify.annotations.NullMarked;
