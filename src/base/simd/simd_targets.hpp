#pragma once

#include <cstdint>

// Include this before Highway. The scalar path is our own, so the oldest instruction sets would only slow the build.
// The bits below AVX2's are AVX-512 and its successors, which the platform matrix cannot emulate.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

// Highway's assertions need its library, which a build with FIXSTEP_HEADERS_DIR does not link.
#if defined(HWY_COMPILE_ONLY_STATIC) && !defined(HWY_IS_DEBUG_BUILD)
#define HWY_IS_DEBUG_BUILD 0
#endif

namespace fixstep::detail {

/// The instruction sets that this build has code for, and the one that it runs now, as Highway's bits.
int64_t compiled_simd_targets();
int64_t running_simd_target();

}  // namespace fixstep::detail
