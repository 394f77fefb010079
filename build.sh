#!/usr/bin/env bash
# Gets what is missing, builds, and runs the demo or the tests. It also builds the wheels.
set -euo pipefail
start="$PWD"
cd "$(dirname "$0")"

usage() {
  cat <<END
Usage: ./build.sh demo [EVENTS] [ADL OPTIONS]  run the eight ADL queries; see demo --help
       ./build.sh test [CTEST OPTIONS]         build everything and run the tests
       ./build.sh wheels [cuda]                build the Python packages into dist/

The preset is cuda if there are a GPU and nvcc, else openmp; SERRATE_PRESET chooses another.
END
}

# As root on Debian or Ubuntu, installs the tools and libraries. Elsewhere, or if that fails,
# CMake downloads the libraries, and a missing tool is an error.
get_packages() {
  local tools=() libraries=() package
  command -v "${CXX:-c++}" > /dev/null || tools+=(g++)
  command -v cmake > /dev/null || tools+=(cmake)
  command -v ninja > /dev/null || tools+=(ninja-build)
  if ((EUID == 0)) && command -v apt-get > /dev/null; then
    python3 -m pip --version &> /dev/null || tools+=(python3-pip)
    for package in libbenchmark-dev libcli11-dev libgtest-dev libhwy-dev librapidcheck-dev \
      nlohmann-json3-dev; do
      dpkg -s "$package" &> /dev/null || libraries+=("$package")
    done
    ((${#tools[@]} + ${#libraries[@]} > 0)) || return 0
    apt-get update -qq &&
      DEBIAN_FRONTEND=noninteractive apt-get install -qq "${tools[@]}" "${libraries[@]}" &&
      return
  fi
  if ((${#tools[@]} > 0)); then
    echo "Serrate needs ${tools[*]}. On Debian or Ubuntu: sudo apt-get install ${tools[*]}" >&2
    exit 1
  fi
}

case "${1:-}" in
  demo | test) ;;
  wheels) exec wheels/build.sh "${@:2}" ;;
  -h | --help) usage; exit 0 ;;
  *) usage >&2; exit 2 ;;
esac

preset=openmp
if command -v nvcc > /dev/null && [[ "$(nvidia-smi -L 2> /dev/null)" == GPU* ]]; then
  preset=cuda
fi
preset="${SERRATE_PRESET:-$preset}"

get_packages
cmake --preset "$preset"
if [[ $1 == demo ]]; then
  cmake --build --preset "$preset" --target adl
  shift
  [[ ${1:-} =~ ^[0-9]+$ ]] && set -- --events "$@"
  adl="$PWD/build/$preset/bin/adl"
  cd "$start"
  "$adl" "$@"
else
  cmake --build --preset "$preset"
  ctest --preset "$preset" "${@:2}"
fi
