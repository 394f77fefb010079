# The steps of .ci/full that build for other machines than this one.

# Compiled, and not run. Debian's hipcc crashes on Kokkos, so a later Clang stands in for it.
compile_hip() {
  apt_install clang-19 clang-tools-19 hipcc libamdhip64-dev lld-19 rocm-device-libs
  # The atomicInc of Debian's HIP names an intrinsic that this Clang has under another name.
  local patched="$PWD/build/hip-headers"
  mkdir -p "$patched"
  cp -a /usr/include/hip "$patched"
  sed -i '/^unsigned int atomicInc(/,/^}/c\
unsigned int atomicInc(unsigned int* at, unsigned int most) {\
  return __builtin_amdgcn_atomic_inc32(at, most, __ATOMIC_RELAXED, "agent");\
}' "$patched/hip/amd_detail/amd_hip_atomic.h"
  local flags=(-isystem "$patched" --rocm-path=/usr -mcode-object-version=4
    "--rocm-device-lib-path=$(dirname "$(dpkg -L rocm-device-libs | grep /ockl.bc)")")
  # Clang 19's OpenMP cannot be installed beside the one that clang-tidy reads.
  cmake --preset hip -DCMAKE_CXX_COMPILER=clang++-19 "-DCMAKE_CXX_FLAGS=${flags[*]}" \
    -DSERRATE_HIP_ARCH=AMD_GFX90A -DSERRATE_OPENMP=OFF
  cmake --build --preset hip
}

test_aarch64() {
  dpkg --add-architecture arm64
  apt-get update -qq
  apt_install g++-aarch64-linux-gnu qemu-user {libc6,libgtest,librapidcheck}-dev:arm64 \
    libgomp1:arm64 libstdc++6:arm64
  cmake --preset openmp -B build/aarch64 -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 -DSERRATE_ARRAYS=OFF -DSERRATE_TOOLS=OFF
  cmake --build build/aarch64 --target serrate_explicit_tests serrate_fuzz_tests
  ctest --test-dir build/aarch64 --output-on-failure -R '^(explicit|fuzz)'
}

# On Intel's runtime for CPUs, with the system's C++ library. It needs micromamba.
test_sycl() {
  local tools="$PWD/.deps/sycl"
  [[ -d $tools ]] || micromamba create --quiet --yes --prefix "$tools" --override-channels \
    --channel conda-forge dpcpp_linux-64=2025.3 intel-opencl-rt=2025.3
  local -x LDFLAGS="-Wl,-rpath,$tools/lib" OCL_ICD_VENDORS="$tools/etc/OpenCL/vendors"
  local -x SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR="$PWD/build/sycl/cache"
  cmake --preset sycl -DCMAKE_CXX_COMPILER="$tools/bin/icpx"
  cmake --build --preset sycl
  # The runtime needs its own libstdc++, where Python would load the system's first.
  LD_LIBRARY_PATH="$tools/lib" ctest --preset sycl
}

# The portable form must not count on CUDA's sizes, nor on threads that run in step.
test_other_team_sizes() {
  configure_cuda -B build/cuda-teams -DSERRATE_ONE_TYPE=ON \
    "-DCMAKE_CXX_FLAGS=-DSERRATE_TEAM_THREADS=64 -DSERRATE_VECTOR_LANES=8"
  cmake --build build/cuda-teams --target serrate_explicit_tests serrate_fuzz_tests
  ctest --test-dir build/cuda-teams --output-on-failure -R '^(explicit|.*[.]device)$' -E primitives
}
