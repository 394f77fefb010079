#pragma once

/// Marks a function that runs on the host and on a device.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SERRATE_FUNCTION __host__ __device__ inline
#else
#define SERRATE_FUNCTION inline
#endif

/// Asks for the next loop, whose count is a constant, to be unrolled on a device.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SERRATE_ON_DEVICE
#define SERRATE_UNROLL _Pragma("unroll")
#else
#define SERRATE_UNROLL
#endif
