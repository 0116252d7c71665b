#pragma once

// Which instruction sets the kernels are compiled for, and which of them runs. Include this before Highway.
//
// Only Highway's headers are used. Distributions ship its library as a shared one, which a game's players would need,
// and a copy of ours would clash with a game's own. So FIXSTEP_SIMD_DISPATCH stands in for HWY_DYNAMIC_DISPATCH.

#include <hwy/detect_compiler_arch.h>

#include <cstdint>
#include <type_traits>

// A game may define these for its own use of Highway. A lower bit means a newer instruction set.
#undef HWY_DISABLED_TARGETS
#if HWY_ARCH_X86
// The platform matrix cannot emulate AVX-512 and its successors, and SSSE3 would only slow the build.
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSSE3)
#elif HWY_ARCH_ARM
// The kernels keep vectors in structs, which SVE's cannot be in, as they have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_NEON - 1)
#else
#define HWY_DISABLED_TARGETS HWY_RVV  // Its vectors have no fixed size either.
#undef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC  // Other processors get what the compiler's flags allow.
#endif

// Highway's assertions call its library.
#undef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0

#include <hwy/detect_targets.h>

/// The version of the function `name` for the best instruction set that this processor has.
#define FIXSTEP_SIMD_DISPATCH(name)                                                                              \
  ::fixstep::detail::best_simd_version(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_SSE4(name), \
                                       HWY_CHOOSE_NEON(name))

/// Whether the instruction set that is being compiled can run the kernels. They take the even 32-bit lane for the low
/// half of a 64-bit one.
#define FIXSTEP_SIMD_HAS_LANES (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128 && !HWY_IS_BIG_ENDIAN)
/// The same for those that use words.inl. WebAssembly cannot shift each lane by its own count.
#define FIXSTEP_SIMD_HAS_WORDS (FIXSTEP_SIMD_HAS_LANES && HWY_TARGET != HWY_WASM)

namespace fixstep::detail {

// Sets of instruction sets are given as Highway's bits, such as HWY_AVX2.

/// Those that this build has code for. Only a file of kernels knows, so the contact solver's defines this function and
/// `running_simd_target`.
int64_t compiled_simd_targets();
/// Those that this processor can run, less any that `limit_simd_targets` left out.
int64_t supported_simd_targets();
/// The one whose kernels are chosen now.
int64_t running_simd_target();
/// For tests: kernels chosen from now on use only these, or the baseline that the compiler's flags set.
void limit_simd_targets(int64_t allowed);

/// A version that was not compiled is null.
template <class Pointer>
Pointer best_simd_version(Pointer baseline, std::type_identity_t<Pointer> avx2, std::type_identity_t<Pointer> sse4,
                          std::type_identity_t<Pointer> neon) {
  const int64_t supported = supported_simd_targets();
  if (avx2 != nullptr && (supported & HWY_AVX2) != 0) return avx2;
  if (sse4 != nullptr && (supported & HWY_SSE4) != 0) return sse4;
  if (neon != nullptr && (supported & HWY_NEON) != 0) return neon;
  return baseline;
}

}  // namespace fixstep::detail
