#!/usr/bin/env bash
# Runs the hostile tests on a GPU under memcheck, initcheck and racecheck of compute-sanitizer, and
# fails if one finds anything. They take turns: processes that share a GPU are many times slower.
set -euo pipefail

if (($# < 1 || $# > 2)); then
  echo "usage: $0 BUILD_FOLDER [MORE_CASES_PER_KERNEL=20]" >&2
  exit 2
fi
program="$1/bin/serrate_fuzz_tests" logs="$1/sanitize-gpu"
export SERRATE_FUZZ_EACH=1 SERRATE_FUZZ_CASES="${2:-20}" SERRATE_EXACT_BUFFERS=1 OMP_NUM_THREADS=1
filter="--gtest_filter=Hostile.*_cuda"

kernels="$("$program" "$filter" --gtest_list_tests | grep -c '_cuda')" ||
  { echo "$program has no tests for CUDA" >&2; exit 2; }
mkdir -p "$logs"
status=0
for tool in memcheck initcheck racecheck; do
  log="$logs/$tool.log"
  options=(--tool "$tool" --error-exitcode 1)
  # Racecheck costs milliseconds a launch and watches only shared memory, which maps do not use.
  if [[ $tool == racecheck ]]; then options+=(--kernel-name-exclude kns=RangePolicy); fi
  if compute-sanitizer "${options[@]}" "$program" "$filter" &> "$log"; then
    echo "$tool: nothing found in $kernels kernels"
  else
    status=1
    echo "$tool failed. See $log:"
    grep -m 12 -vE '^\[ +(RUN|OK) +\]' "$log"
  fi
done
exit $status
