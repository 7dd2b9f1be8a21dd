#!/usr/bin/env bash
# Installs a build into a temporary directory, then builds and runs a program on pkg-config's word.
# Usage: use_installed.sh BUILD_DIRECTORY LIBDIR PACKAGE COMPILER [ARGUMENT...]
set -euo pipefail
build=$1 libdir=$2 package=$3
shift 3

root=$(mktemp -d)
trap 'rm -rf -- "$root"' EXIT
meson install -C "$build" --no-rebuild --quiet --destdir "$root"

# Only our own package is in sight, so this also fails if it ever asks users for another.
flags=$(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$root$libdir/pkgconfig PKG_CONFIG_SYSROOT_DIR=$root \
    pkg-config --cflags --libs "$package")
# shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes.
read -a words <<<"$flags"
"$@" "${words[@]}" -o "$root/program"
LD_LIBRARY_PATH=$root$libdir "$root/program"
