#!/usr/bin/env bash
# Runs the hostile tests on a GPU under memcheck, racecheck and initcheck of compute-sanitizer, all
# at once. Exits with 1 if anything is found, and with 2 if the time ran out first.
set -euo pipefail

if (($# < 1 || $# > 4)); then
  echo "usage: $0 BUILD_FOLDER [MORE_CASES_PER_KERNEL=4] [PROCESSES_PER_TOOL=1] [SECONDS=3600]" >&2
  exit 2
fi
program="$1/bin/serrate_fuzz_tests" logs="$1/sanitize-gpu"
export SERRATE_FUZZ_EACH=1 SERRATE_FUZZ_CASES="${2:-4}" SERRATE_EXACT_BUFFERS=1 OMP_NUM_THREADS=1
filter="--gtest_filter=Hostile.*_cuda"
tools=(memcheck racecheck initcheck)

kernels="$("$program" "$filter" --gtest_list_tests | grep -c '_cuda')" ||
  { echo "$program has no tests for CUDA" >&2; exit 2; }
export GTEST_TOTAL_SHARDS="${3:-1}"
mkdir -p "$logs"
for tool in "${tools[@]}"; do
  rm -f "$logs/$tool".*.log
  for ((shard = 0; shard < GTEST_TOTAL_SHARDS; ++shard)); do
    (
      GTEST_SHARD_INDEX=$shard timeout --kill-after=3 "${4:-3600}" compute-sanitizer \
        --tool "$tool" --error-exitcode 1 --print-limit 20 "$program" "$filter" && code=0 || code=$?
      printf '\nexit status %d\n' $code
    ) > "$logs/$tool.$shard.log" 2>&1 &
  done
done
wait

status=0
for tool in "${tools[@]}"; do
  passed="$(cat "$logs/$tool".*.log | grep -c '^\[       OK \]' || true)"
  echo "$tool: $passed of $kernels kernels passed"
  ((passed == kernels || status == 1)) || status=2
  for log in "$logs/$tool".*.log; do
    # A process that was stopped has its findings, and no verdict.
    if grep -qE '^exit status (0|124|137)$' "$log" &&
      ! grep -qE '^\[  FAILED  \]|^========= +(Invalid|Uninitialized|Error|Warning)' "$log"; then
      continue
    fi
    status=1
    echo "See $log:"
    grep -m 12 -vE '^\[ +(RUN|OK) +\]' "$log"
  done
done
exit $status
