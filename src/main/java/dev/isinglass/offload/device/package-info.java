/// The kernel interface, and the `cpu` and `metal` devices that implement it behind one JNI
/// library.
@NullMarked
package dev.isinglass.offload.device;

import org.jspecify.annotations.NullMarked;
