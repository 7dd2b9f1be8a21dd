#!/usr/bin/env bash
# Builds and runs a CMake project that fetches the last commit from a git URL, with a precompiled
# header and nothing installed.
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../../tools/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
cp tests/packaging/{fetching_host/CMakeLists.txt,user.cpp,core_user.cpp} "$scratch"
git init --quiet --bare --initial-branch=main "$scratch/miniobjc.git"
git -C "$scratch/miniobjc.git" fetch --quiet --depth 1 --update-shallow "$PWD" HEAD:refs/heads/main

cd "$scratch"
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
# A build type that CMake does not know has no flags, and so is the quickest to compile.
configure=(cmake -S . -B out -G Ninja -DMINIOBJC_URL="file://$scratch/miniobjc.git"
    -DCMAKE_BUILD_TYPE=None -DMINIOBJC_INSPECT=OFF -DMINIOBJC_MESON_OPTIONS=-Dunity_size=200
    -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)")

if "${configure[@]}" -DMINIOBJC_MESON=OFF >log 2>&1; then
    fail 'it was configured without Meson'
fi
grep -q 'miniobjc is built with Meson' log || fail "without Meson, it says: $(<log)"

"${configure[@]}" -UMINIOBJC_MESON
cmake --build out
out/host
out/core_host
