#!/usr/bin/env bash
# Installs a build into a temporary directory, then builds and runs kennel/ in one of the ways that
# the manual describes.
# Usage: use_installed_objc.sh BUILD_DIRECTORY LIBDIR BINDIR CLANG meson|cmake|command
set -euo pipefail
build=$1 libdir=$2 bindir=$3 clang=$4 way=$5
kennel=$(dirname -- "$(readlink -f -- "$0")")/kennel

scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
root=$scratch/root
meson install -C "$build" --no-rebuild --quiet --destdir "$root"
cd "$scratch"

unset LD_LIBRARY_PATH
export OBJC=$clang PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$root$libdir/pkgconfig
export PKG_CONFIG_SYSROOT_DIR=$root
case $way in
    meson) meson setup out "$kennel" && ninja -C out ;;
    cmake) cmake -G Ninja -B out -S "$kennel" && ninja -C out ;;
    command)
        moved="$scratch/moved, 搬家"
        mv -- "$root" "$moved"
        ln -s -- "$moved$bindir/miniobjc" link
        mkdir out
        ./link build "$kennel"/*.[hm] -o out/kennel
        ldd out/kennel | grep -F "$moved$libdir/libminiobjc.so" # Not the build tree's.
        ./link lesson | grep -F "$moved/"
        ./link lesson swizzling | grep -F 'the loud code'
        ;;
esac
diff <(out/kennel) - <<<'Rex says woof softly'
