#!/usr/bin/env bash
# Builds the JNI library and the Metal self-test into target/classes/native, from where the service
# loads them. Needs a C++17 compiler ($CXX, or c++) and a JDK ($JAVA_HOME, or the one that runs javac).
#
# If they cannot be built, the reason is left in their place for /devices to show, and the script still
# succeeds: the service works without a device. With --strict, or when $CI is set, warnings are errors
# and a failure fails the script.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
target=$(cd "$here/../../.." && pwd)/target
objects=$target/native
resources=$target/classes/native
compiler=${CXX:-c++}
strict=${CI:-}
[ "${1:-}" != --strict ] || strict=true

give_up() {
  echo "The native library was not built: $1" >&2
  [ -z "$strict" ] || exit 1
  rm -rf "$resources"
  mkdir -p "$resources"
  echo "$1" > "$resources/unavailable.txt"
  exit 0
}

case $(uname -s) in
  Linux) system=linux jni=linux libraries=(-pthread -ldl) ;;
  Darwin) system=macos jni=darwin libraries=(-pthread) ;;
  *) give_up "$(uname -s) is not supported" ;;
esac
case $(uname -m) in
  x86_64) processor=x86_64 ;;
  arm64 | aarch64) processor=aarch64 ;;
  *) give_up "$(uname -m) processors are not supported" ;;
esac
version=$("$compiler" --version 2> /dev/null) ||
  give_up "there was no C++ compiler ($compiler); install g++, or on a Mac run xcode-select --install, and build again"
jdk=${JAVA_HOME:-$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p' || true)}
[ -f "$jdk/include/jni.h" ] || give_up "there was no jni.h; set JAVA_HOME to a JDK and build again"

flags=(-std=c++17 -O3 -fPIC -fvisibility=hidden -ffp-contract=off -pthread -Wall -Wextra -Wshadow)

# Replaces a file with standard input only if they differ, so that its age says when it last changed.
update() {
  cat > "$1.new"
  if cmp -s "$1.new" "$1"; then rm "$1.new"; else mv "$1.new" "$1"; fi
}

output=$resources/$system-$processor
mkdir -p "$objects" "$output"
echo "$version ${flags[*]}" | update "$objects/flags"
# Objects from a strict build serve a lenient one, but not the other way round.
if [ -n "$strict" ]; then
  flags+=(-Werror)
  [ ! -f "$objects/lenient" ] || rm -f "$objects"/*.o "$objects/lenient"
fi

cd "$here"
bash metal/kernels/embed.sh | update "$objects/kernel_source.inc"

shared=()
compiling=()
failed=
finish_compiling() {
  for job in ${compiling[@]+"${compiling[@]}"}; do wait "$job" || failed=true; done
  compiling=()
}
for source in *.cpp */*.cpp; do
  object=$objects/${source//\//-}.o
  case $source in bridge.cpp | self_test.cpp) ;; *) shared+=("$object") ;; esac
  if [ ! -f "$object" ] || [ -n "$(find . "$objects" -newer "$object" \
    \( -path "./$source" -o -name '*.h' -o -name '*.inc' -o -name flags \))" ]; then
    [ -n "$strict" ] || touch "$objects/lenient"
    "$compiler" "${flags[@]}" -I"$objects" -isystem "$jdk/include" -isystem "$jdk/include/$jni" \
      -c "$source" -o "$object" &
    compiling+=($!)
    [ ${#compiling[@]} -lt "$(getconf _NPROCESSORS_ONLN)" ] || finish_compiling
  fi
done
finish_compiling
[ -z "$failed" ] || give_up "$compiler could not compile it; run src/main/native/build.sh to see why"

link() {
  local file=$output/$1
  shift
  if [ ! -f "$file" ] || [ -n "$(find "$objects" -name '*.o' -newer "$file")" ]; then
    "$compiler" "$@" "${shared[@]}" "${libraries[@]}" -o "$file" ||
      give_up "$compiler could not link it; run src/main/native/build.sh to see why"
  fi
}
link libisinglass.bin -shared "$objects/bridge.cpp.o"
link self-test.bin "$objects/self_test.cpp.o"
rm -f "$resources/unavailable.txt"
