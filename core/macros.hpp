#pragma once

// It has the `memcpy` of device code, which is not in `std`.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

/// Marks a function that runs on the host and on a device.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SERRATE_FUNCTION __host__ __device__ inline
#else
#define SERRATE_FUNCTION inline
#endif

/// In place of SERRATE_FUNCTION, for a long function that many places call.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SERRATE_NOT_INLINED __host__ __device__ __noinline__
#else
#define SERRATE_NOT_INLINED [[gnu::noinline]]
#endif

/// On a device, asks for the next loop to be unrolled in full, or not at all.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define SERRATE_ON_DEVICE
#define SERRATE_UNROLL _Pragma("unroll")
#define SERRATE_NO_UNROLL _Pragma("unroll 1")
#else
#define SERRATE_UNROLL
#define SERRATE_NO_UNROLL
#endif

/// Before a template that is a SERRATE_FUNCTION: it may be given functors for the host alone or for
/// the device alone, and is then called only there.
#ifdef __NVCC__
#define SERRATE_CALLS_ANYTHING _Pragma("nv_exec_check_disable")
#else
#define SERRATE_CALLS_ANYTHING
#endif
