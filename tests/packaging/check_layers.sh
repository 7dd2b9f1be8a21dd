#!/usr/bin/env bash
# Checks what the libraries link to, and how large the core is when it is optimised.
# Usage: check_layers.sh CORE MINIOBJC OPTIMIZATION
set -euo pipefail
core=$1 miniobjc=$2 optimization=$3

# needs_only LIBRARY NAMES: apart from the C and C++ libraries.
needs_only() {
    local standard='libc|libm|libdl|libpthread|libgcc_s|libstdc\+\+|ld-linux[-_a-z0-9]*'
    if objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }' | grep -vE "^($standard|$2)\.so"; then
        echo "$1 should not need the libraries above"
        exit 1
    fi
}

needs_only "$core" libfmt
needs_only "$miniobjc" 'libfmt|libminiobjc-core'

if [[ $optimization == [2s] ]]; then
    stripped=$(mktemp)
    trap 'rm -f -- "$stripped"' EXIT
    strip -o "$stripped" "$core"
    size=$(($(stat -c %s "$stripped") / 1024))
    echo "The core has $size KiB, stripped. It may have 500."
    ((size < 500))
fi
