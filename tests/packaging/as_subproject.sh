#!/usr/bin/env bash
# Builds and runs a Meson project that takes the last commit from a git URL, as a static library
# without tracing and reports.
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../../tools/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
cp tests/packaging/parent/meson.build tests/packaging/user.cpp "$scratch"
mkdir "$scratch/subprojects"
git init --quiet --bare "$scratch/miniobjc.git"
git -C "$scratch/miniobjc.git" fetch --quiet --depth 1 "$PWD" HEAD:refs/heads/tested
cat >"$scratch/subprojects/miniobjc.wrap" <<END
[wrap-git]
url = file://$scratch/miniobjc.git
revision = tested

[provide]
dependency_names = miniobjc
END

cd "$scratch"
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
use_clang # A subproject is compiled file by file, which takes g++ three times as long.
configure out --force-fallback-for=miniobjc -Dbuildtype=plain -Doptimization=0 -Ddefault_library=static \
    -Dminiobjc:inspect=false
ninja -C out user
out/user
