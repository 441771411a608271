package dev.isinglass.offload.device;

class CpuKernelsTest extends KernelContract {
  @Override
  Device device() {
    return TestDevices.cpu();
  }

  @Override
  int[] edgeSizes() {
    return new int[] {0, 1, 2, 24, 25, 63, 64, 65, 255, 256, 257, 2047, 2049, 65_536, 65_537};
  }

  @Override
  int largeSize() {
    return 200_003;
  }
}
