/// The physical plan: what the operators run and the offload rule rewrites.
@NullMarked
package dev.isinglass.plan.physical;

import org.jspecify.annotations.NullMarked;
