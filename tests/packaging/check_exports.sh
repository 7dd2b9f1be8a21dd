#!/usr/bin/env bash
# Fails, and lists them, if a shared library exports symbols that are not its own to export.
# Usage: check_exports.sh LIBRARY...
set -euo pipefail

for library in "$@"; do
    objdump -p "$library" | grep -E 'SONAME +libminiobjc(-core|-clang)?\.so\.[0-9]+$'
    symbols=$(nm --dynamic --defined-only --demangle "$library" | cut -d ' ' -f 3-)
    grep -qE '^(objc_\w+|OBJC_CLASS_[$]_\w+)@@MINIOBJC_0$' <<<"$symbols"
    ours='((typeinfo|typeinfo name|vtable) for )?miniobjc::'
    if grep -vE "^(MINIOBJC_\\w+$|[[:alnum:]_$]+@@MINIOBJC_0$|$ours)" <<<"$symbols"; then
        echo "$library exports the foreign symbols above"
        exit 1
    fi
    if grep -E "^${ours}runtime::" <<<"$symbols" | grep -v '@@MINIOBJC_PRIVATE$'; then
        echo "$library exports the internals above as if they were public"
        exit 1
    fi
done
