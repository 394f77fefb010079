#!/usr/bin/env bash
# Prints the lines of reference/ and kernels/ that the tests do not reach. It fails if they reach
# less than 98% of the reference, of the primitives or of the kernels. It needs GCC and
# `pip install gcovr`. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --preset openmp -B build/coverage -DSERRATE_COVERAGE=ON \
  -DSERRATE_TOOLS=OFF -DSERRATE_ARRAYS=OFF "$@"
cmake --build build/coverage
find build/coverage -name '*.gcda' -delete
ctest --test-dir build/coverage --output-on-failure \
  -R '^(explicit|hostile|fuzz[.](2_threads|device)|faults|primitives|tuples|api$)'

lines=build/coverage/lines.json
gcovr build/coverage --filter reference/ --filter kernels/ --merge-lines \
  --merge-mode-functions merge-use-line-min --gcov-ignore-parse-errors suspicious_hits.warn \
  --exclude-noncode-lines --json "$lines"
status=0
for part in reference/ kernels/primitives/ 'kernels/[^/]*$'; do
  gcovr --json-add-tracefile "$lines" --filter "$part" --merge-lines --fail-under-line 98 || status=1
done
exit $status
