#!/usr/bin/env bash
# Builds target/native-test/runtime-double.bin: the test double of Objective-C and Metal, with the
# kernels on the emulator. The tests run this themselves. Nothing made here is packaged.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
output=$root/target/native-test
library=$output/runtime-double.bin
compiler=${CXX:-c++}

bash "$root/src/main/native/build.sh"
if [ -f "$library" ] && [ -z "$(find "$here" "$root/src/main/native/metal/kernels" -newer "$library")" ]; then
  exit 0
fi

mkdir -p "$output"
cd "$here"
bash "$root/src/main/native/metal/kernels/join.sh" > "$output/kernels.metal"
awk -f double/kernel_table.awk "$output/kernels.metal" > "$output/kernel_table.inc"

flags=(-std=c++17 -fPIC -fvisibility=hidden -pthread -Wall -Wextra)
[ -z "${CI:-}" ] || flags+=(-Werror)
# Metal's attributes mean nothing to C++. Coverage calls let the emulator count each thread's work.
"$compiler" "${flags[@]}" -O2 -fno-strict-aliasing -Wno-attributes -fsanitize-coverage=trace-pc \
  -Iemulator -I"$output" -I"$root/target/native" -c emulator/kernels.cpp -o "$output/kernels.o"
"$compiler" "${flags[@]}" -O2 -c emulator/emulator.cpp -o "$output/emulator.o"
"$compiler" "${flags[@]}" -O1 -shared double/*.cpp emulator/backend.cpp "$output/kernels.o" \
  "$output/emulator.o" -ldl -o "$library"
