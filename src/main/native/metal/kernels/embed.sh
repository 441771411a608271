#!/usr/bin/env bash
# Prints kernel_source.inc: the kernels' source and their names, as C++ constants.
set -euo pipefail
kernels=$(bash "$(dirname "$0")/join.sh")
cat << END
constexpr char kKernelSource[] = R"metal($kernels)metal";
constexpr const char* kKernelNames[] = {$(sed -n 's/^kernel void \([A-Za-z]*\).*/"\1",/p' <<< "$kernels")};
END
