#!/usr/bin/env bash
# Builds native/ with warnings as errors and with sanitizers, and runs the tests that call into it.
# Usage: sanitize.sh PYTHON
set -euo pipefail
python=$1
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

"$python" packaging/build_native.py "$work/libdictate.so" \
    -O2 -g -Wpedantic -Wshadow -Werror -fsanitize=address,undefined -fno-sanitize-recover=all

# Python leaks by design. Its own allocator would hide overruns of small arrays.
LD_PRELOAD="$(cc -print-file-name=libasan.so) $(cc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc DICTATE_NATIVE_LIBRARY="$work/libdictate.so" \
    "$python" -m pytest -q --capture=sys -p no:pytest-qt -m native
