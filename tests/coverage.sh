#!/usr/bin/env bash
# Prints the lines of reference/ and kernels/ that the tests do not reach, and fails below 98%.
# It needs GCC and `pip install gcovr`. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --preset openmp -B build/coverage -DSERRATE_DEVICE_ON_HOST=ON -DSERRATE_TOOLS=OFF \
  -DCMAKE_CXX_FLAGS="--coverage -fprofile-update=atomic" -DCMAKE_CXX_FLAGS_RELEASE=-O0 "$@"
cmake --build build/coverage
find build/coverage -name '*.gcda' -delete
ctest --test-dir build/coverage --parallel "$(nproc)" --output-on-failure \
  -R '^(explicit|hostile|fuzz[.](2_threads|device)|faults|primitives|tuples|api$)'
gcovr build/coverage --filter reference/ --filter kernels/ --merge-lines \
  --merge-mode-functions merge-use-line-min --gcov-ignore-parse-errors suspicious_hits.warn \
  --exclude-noncode-lines --fail-under-line 98
