#!/usr/bin/env bash
# Builds into dist/ the source distribution and the manylinux 2.28 wheels of serrate, and with
# `cuda` those of serrate-cuda too. It needs no container: micromamba fetches a compiler for that
# old a glibc, and the Pythons. SERRATE_PYTHONS may name interpreters to use in place of those.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="$PWD/.deps/wheels"
machine="$(uname -m)"
platform="linux-${machine/x86_64/64}"

fail() { echo "$1" >&2; exit 2; }

# conda NAME PACKAGES...: makes the environment $tools/NAME, unless it is there.
conda() {
  [[ -d $tools/$1/conda-meta ]] && return
  command -v micromamba > /dev/null || fail "Building wheels needs micromamba on PATH."
  micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge \
    "${@:2}"
}

# wheel PYTHON PACKAGE: all Pythons share a build folder, and so the kernels are compiled once.
#
# Systems as old as glibc 2.28 lack the library of C++20, and GCC's conversions of float16. Those go
# into the modules. Highway is the pinned one, since the system's would bring the system's headers.
wheel() {
  local raw settings=(
    "build-dir=$PWD/build/wheels/$2"
    "cmake.define.CMAKE_CXX_STANDARD_LIBRARIES=-static-libstdc++ -lgcc"
    cmake.define.CMAKE_DISABLE_FIND_PACKAGE_hwy=ON)
  raw="$(mktemp -d)"
  "$1" -m pip wheel --no-deps --wheel-dir "$raw" "${settings[@]/#/--config-settings=}" \
    "${folders[$2]}"
  auditwheel repair --plat "manylinux_2_28_$machine" --only-plat --wheel-dir dist \
    --exclude 'libcuda.so.*' --exclude 'libcudart.so.*' "$raw"/*.whl
  rm -r "$raw"
}

declare -A folders=([serrate]=.)
case "$*" in
  "") ;;
  cuda) folders[serrate-cuda]=./wheels/cuda ;;
  *) fail "Usage: ./build.sh wheels [cuda]" ;;
esac
[[ $(uname) == Linux ]] || fail "This builds Linux wheels. For macOS, run cibuildwheel."
[[ $* != cuda || $(nvcc --version) == *"release 13."* ]] || fail "serrate-cuda needs nvcc 13."

read -ra pythons <<< "${SERRATE_PYTHONS:-}"
if ((${#pythons[@]} == 0)); then
  conda cp311 python=3.11 pip
  conda cp312 python=3.12 pip
  conda cp314t python-freethreading=3.14 pip
  pythons=("$tools"/{cp311,cp312,cp314t}/bin/python)
fi
conda compiler "gxx_impl_$platform=13" "sysroot_$platform=2.28"
# That compiler would tell each module to look for libraries in its own folder.
sed -i 's/%{!static:-rpath [^}]*}//' "$tools"/compiler/lib/gcc/*/*/specs
"${pythons[0]}" -m venv --clear "$tools/venv"
"$tools/venv/bin/pip" install --quiet auditwheel build patchelf

export PATH="$tools/venv/bin:$PATH" CXX="$tools/compiler/bin/$machine-conda-linux-gnu-g++"
unset CXXFLAGS LDFLAGS
for python in "${pythons[@]}"; do
  for package in "${!folders[@]}"; do wheel "$python" "$package"; done
done
python -m build --sdist --outdir dist
ls -l dist
