package dev.isinglass.offload;

import dev.isinglass.offload.calibration.CalibrationStore;
import org.jspecify.annotations.Nullable;

/// One device, as `/devices` shows it.
///
/// @param gpu false for the `cpu` device, which is native code on the processor
/// @param reason why it cannot be used
public record DeviceReport(
    String name,
    boolean gpu,
    boolean available,
    @Nullable String reason,
    @Nullable String hardware,
    @Nullable String selfTest,
    CalibrationStore.@Nullable InUse calibration) {}
