/// The rule that moves operators to a device, and what it decides from.
@NullMarked
package dev.isinglass.offload;

import org.jspecify.annotations.NullMarked;
