package dev.isinglass.offload.operator;

import dev.isinglass.offload.device.Device;
import org.jspecify.annotations.Nullable;

/// A verdict, and the device that it is about: null only if there is none, and then nothing is
/// taken.
public record Assignment(@Nullable Device device, Judgement verdict) {}
