package dev.isinglass.offload;

import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.CalibrationStore;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.DeviceStatus;
import dev.isinglass.offload.device.Devices;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.report.Decisions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// This machine's devices with their measured tables, from which each query gets its offload rule.
public final class Offloader {
  private static final System.Logger LOG = System.getLogger(Offloader.class.getName());

  private final List<Device> devices;
  private final OffloadSettings settings;
  private final Map<String, CalibrationStore.InUse> tables = new HashMap<>();

  /// @param devices the best first
  public Offloader(List<Device> devices, OffloadSettings settings, Path stateFolder) {
    this.devices = devices;
    this.settings = settings;
    for (Device device : devices) {
      if (device.status() instanceof DeviceStatus.Available status) {
        CalibrationStore.InUse table =
            new CalibrationStore(stateFolder).load(device.name(), status.hardware());
        tables.put(device.name(), table);
        if (table.problem() != null) {
          LOG.log(
              System.Logger.Level.WARNING,
              "Device " + device.name() + ": " + table.problem() + ". Run ./isinglass calibrate.");
        } else if (table.table() == null) {
          LOG.log(
              System.Logger.Level.INFO,
              "Device "
                  + device.name()
                  + " is not calibrated, so it takes only full sorts. Run ./isinglass calibrate.");
        }
      }
    }
  }

  /// The rule for one query.
  ///
  /// @param deviceName null to choose for each operator
  public OffloadRule rule(OffloadMode mode, @Nullable String deviceName, Decisions decisions) {
    List<Device> wanted =
        devices.stream()
            .filter(device -> deviceName == null || device.name().equals(deviceName))
            .toList();
    List<DeviceChoice.Candidate> usable =
        wanted.stream()
            .filter(device -> device.status() instanceof DeviceStatus.Available)
            .map(device -> candidate(device, mode))
            .toList();
    DeviceChoice candidates =
        mode == OffloadMode.OFF || usable.isEmpty()
            ? DeviceChoice.none(mode == OffloadMode.OFF ? "offload is off" : unavailable(wanted))
            : new DeviceChoice(usable);
    return Offload.step(candidates, settings.operators(), decisions);
  }

  private DeviceChoice.Candidate candidate(Device device, OffloadMode mode) {
    Calibration table = Objects.requireNonNull(tables.get(device.name())).table();
    Policy policy =
        mode == OffloadMode.ALL || settings.all()
            ? new Policy.Always()
            : new MeasuredPolicy(settings, table);
    return new DeviceChoice.Candidate(device, policy, table);
  }

  public List<DeviceReport> describe() {
    return devices.stream().map(this::describe).toList();
  }

  private DeviceReport describe(Device device) {
    boolean gpu = device.name().equals(Devices.METAL);
    return switch (device.status()) {
      case DeviceStatus.Available status ->
          new DeviceReport(
              device.name(),
              gpu,
              true,
              null,
              status.hardware(),
              status.selfTest(),
              tables.get(device.name()));
      case DeviceStatus.Unavailable(String reason) ->
          new DeviceReport(device.name(), gpu, false, reason, null, null, null);
    };
  }

  private String unavailable(List<Device> wanted) {
    return wanted.isEmpty()
        ? "there is no such device"
        : wanted.stream()
            .map(this::describe)
            .map(device -> device.name() + " is unavailable: " + device.reason())
            .collect(Collectors.joining("; "));
  }
}
