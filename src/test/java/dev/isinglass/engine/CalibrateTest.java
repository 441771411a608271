package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.CalibrationStore;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.report.OffloadDecision;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalibrateTest {
  @Test
  void measuresEveryOperatorAndTheNextEngineUsesTheTable(@TempDir Path state, @TempDir Path data)
      throws IOException {
    List<Device> devices = List.of(TestDevices.metalWithoutFramework(), TestDevices.cpu());
    try (Engine before = Engine.builder(data, state).devices(devices).build()) {
      assertThat(before.devices().getLast().calibration().source()).isEqualTo("shipped");
    }
    List<Calibration> tables =
        Calibrate.run(
            state,
            devices,
            List.of(CalibrationData.FILE_ROWS),
            Duration.ZERO,
            new PrintStream(OutputStream.nullOutputStream()));
    assertThat(tables).singleElement().extracting(Calibration::device).isEqualTo("cpu");
    assertThat(tables.getFirst().measurements())
        .extracting(measurement -> measurement.shape().operator())
        .contains(OffloadDecision.Operator.values());
    assertThat(tables.getFirst().measurements())
        .extracting(measurement -> measurement.shape().keys())
        .contains(Shape.Keys.values());
    try (Engine after = Engine.builder(data, state).devices(devices).build()) {
      assertThat(after.devices().getLast().calibration())
          .isEqualTo(new CalibrationStore.InUse("local", tables.getFirst(), null));
    }
  }
}
