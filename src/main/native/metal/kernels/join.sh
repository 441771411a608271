#!/usr/bin/env bash
# Prints the one source that Metal compiles at run time, where local includes are not resolved.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck disable=SC2010 # The names are ours, and ls sorts them in the C locale.
for file in contract.h common.metal $(LC_ALL=C ls -- *.metal | grep -vx common.metal); do
  echo "#line 1 \"$file\""
  sed 's/^#pragma once$//' "$file"
done
