// Highway, as headers alone and for one instruction set: AVX2 on x86-64, NEON on AArch64, and
// elsewhere loops over 16 bytes. A function that uses it must be marked SERRATE_VECTOR_CODE.
//
// Users of the installed package have no Highway, so no header of theirs may include this one.
#pragma once

// Highway's functions inline only into those that have all of their instructions, so it must ask
// for none beyond SERRATE_VECTOR_CODE.
#if defined(__x86_64__)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BASELINE_TARGETS HWY_AVX2
#define HWY_DISABLE_BMI2_FMA
#define HWY_DISABLE_F16C
#define HWY_DISABLE_PCLMUL_AES
#elif defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_BASELINE_TARGETS HWY_BASELINE_NEON
#define TOOLCHAIN_MISS_SYS_AUXV_H  // Without it Highway 1.0 asks for the cryptographic extension.
#else
#define HWY_COMPILE_ONLY_EMU128
#define HWY_BROKEN_EMU128 0  // GCC's bug 106322 is in the high halves of products, unused here.
#endif

#define HWY_IS_DEBUG_BUILD 0  // Its assertions would need its library.

#include <hwy/highway.h>

namespace serrate::detail {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector is one or two blocks of 16 bytes. Interleaving works within each block.
inline constexpr int register_bytes = HWY_MAX_BYTES;
inline constexpr int vector_block_bytes = 16;
static_assert(register_bytes == vector_block_bytes || register_bytes == 2 * vector_block_bytes);

}  // namespace serrate::detail
