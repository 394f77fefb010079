# The steps that .ci/run and .ci/full share. They need Debian or Ubuntu, root, and nvcc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs="$(nproc)"
newer_awkward="$PWD/build/awkward-2.16"
export CMAKE_BUILD_PARALLEL_LEVEL="$jobs" CTEST_PARALLEL_LEVEL="$jobs"
if [[ -f ../shared/adl.py ]]; then
  export SERRATE_SHARED="$PWD/../shared"  # The tests on real events.
fi

step() {
  printf '\n== %s (%d min in)\n' "$*" $((SECONDS / 60))
  "$@"
}

apt_install() { DEBIAN_FRONTEND=noninteractive apt-get install -qq "$@" > /dev/null; }

install_tools() {
  apt-get update -qq
  apt_install clang-format jq libomp-dev libclang-rt-dev
  python3 -m venv build/venv
  source build/venv/bin/activate
  pip install --quiet --requirement .ci/requirements.txt
  pip install --quiet --upgrade --target build/coffea --requirement .ci/coffea.txt
  pip install --quiet --upgrade --no-deps --target "$newer_awkward" awkward==2.16.0 awkward-cpp==60
}

# Runs a command with coffea, vector, uproot and IPython.
with_coffea() {
  PYTHONPATH="$PYTHONPATH:$PWD/build/coffea" "$@"
}

# Runs a command with awkward 2.16 in front of the release in requirements.txt.
on_newer_awkward() {
  PYTHONPATH="$newer_awkward:$PYTHONPATH" "$@"
}

check_style() {
  git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
  ruff format --check
  ruff check
  mypy
  python tests/mutants/run.py | tail -n 1  # Without a build, it fails only for a stale fault.
}

# The README's test command, with the Python package built beside the rest.
test_openmp() {
  SERRATE_PRESET=openmp ./build.sh test
  SERRATE_PRESET=openmp ./build.sh demo 100000
  cmake --preset openmp -DSERRATE_PYTHON=ON
  cmake --build --preset openmp
}

test_python() {
  local -x PYTHONPATH="$PWD/build/openmp/python"
  pytest -q -n "$jobs"
  with_coffea pytest -q -n "$jobs" tests/python/test_{benchmarks,coffea,ipython,vector}.py
  with_coffea pytest -q tests/manual -k coffea
  # Without the slow tests of what surrounds awkward, which .ci/full runs.
  on_newer_awkward pytest -q -n "$jobs" tests/python \
    --ignore=tests/python/test_{analysis,dask,fusion_scopes,invalid_layouts,process,runner,scratch}.py
  ctest --preset openmp -R against_awkward
  python tests/upstream/run.py
}

# Every source file, and through them every header, but for the parts that only nvcc can parse. A
# file that is compiled for both engines is read once, unless it brings headers for each.
check_tidy() {
  local headers  # Debian's for OpenMP and libFuzzer, which the wheel of clang-tidy lacks.
  headers="$(dirname "$(dpkg -S '/usr/lib/llvm-*/omp.h' | awk 'END {print $NF}')")"
  mkdir -p build/tidy
  jq 'group_by(.file) | map(if .[0].file | test("probes|strings_|transpose|_unique|/arrays/")
      then .[] else .[0] end | .command |= sub(" -include [^ ]*cmake_pch.hxx"; ""))' \
    build/openmp/compile_commands.json > build/tidy/compile_commands.json
  git ls-files -z '*.cpp' ':!benchmarks/cub.cpp' ':!python/extension/gpu.cpp' \
    ':!tests/concurrency/capture_test.cpp' |
    xargs -0 -n 4 -P "$jobs" clang-tidy -p build/tidy --quiet \
      --extra-arg=-Wno-unknown-warning-option --extra-arg="-idirafter$headers" 2>&1 | sed '/ generated[.]$/d'
}

has_gpu() { [[ "$(nvidia-smi -L 2> /dev/null)" == GPU* ]]; }

# check_cuda_lambdas BUILD. A lambda that two objects share crashes at run time: see
# kernels/primitives/primitives.hpp.
check_cuda_lambdas() {
  local shared
  shared="$(find "$1/kernels/CMakeFiles/serrate_kokkos_kernels.dir" -name '*.o' -exec nm {} + |
    awk '$2 == "W" && /__nv_hdl_wrapper_t/ {print $3}' | sort | uniq -d | c++filt)"
  [[ -z $shared ]] || { echo "Make the functions of these lambdas static: $shared"; return 1; }
}

# configure_cuda [CMAKE OPTIONS]. Without a GPU, any architecture would do.
configure_cuda() {
  cmake --preset cuda -DSERRATE_CUDA_ARCH="$(has_gpu || echo HOPPER90)" -DSERRATE_PYTHON=ON "$@"
}
