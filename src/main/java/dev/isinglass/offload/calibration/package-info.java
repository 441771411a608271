/// The measured table: where a device beats the engine on this machine.
@NullMarked
package dev.isinglass.offload.calibration;

import org.jspecify.annotations.NullMarked;
