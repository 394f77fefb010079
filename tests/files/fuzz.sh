#!/usr/bin/env bash
# fuzz.sh CLANG_BUILD_FOLDER [SECONDS]: gives each reader to libFuzzer for so long, 180 by default.
# It needs pyarrow. The inputs that it finds, and one that fails, stay in the folder's corpus/.
set -euo pipefail
build="$(realpath "$1")"
seconds="${2:-180}"
cd "$(dirname "$0")/../.."

# fuzz NAME [FOLDERS OF SEEDS]
fuzz() {
  mkdir -p "$build/corpus/$1"
  "$build/bin/serrate_$1_fuzzer" -max_total_time="$seconds" -timeout=20 -max_len=4096 \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="$build/corpus/$1-" "$build/corpus/$1" "${@:2}"
}

cmake --build "$build" --target serrate_fuzzers
python tests/files/arrow_seeds.py "$build/corpus/arrow_file"
fuzz file tests-explicit/cases tests/command/files
fuzz arrow_file
fuzz arrow_c
