name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      # .ci/run takes from conda-forge what Ubuntu lacks, Zig among it.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # The tests, and every other check.
      - run: .ci/run

  # The runner's virtual GPU fails pipeline creation at random, so the tests use the emulator here too.
  # This job adds Apple's C++ and Metal compilers, and the cpu device on arm64.
  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - name: Compile the kernels with Apple's compiler
        run: |
          src/main/native/metal/kernels/join.sh > "$RUNNER_TEMP/kernels.metal"
          xcrun -sdk macosx metal -std=macos-metal2.4 -fno-fast-math \
            -c "$RUNNER_TEMP/kernels.metal" -o "$RUNNER_TEMP/kernels.air"
      - run: brew install nginx
      - run: ./isinglass test
