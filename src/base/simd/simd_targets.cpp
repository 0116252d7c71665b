#include "base/simd/simd_targets.hpp"

#include <array>
#include <atomic>
#include <initializer_list>

#if HWY_ARCH_X86 && HWY_COMPILER_MSVC
#include <intrin.h>
#elif HWY_ARCH_ARM_A64 && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace fixstep::detail {
namespace {

#if HWY_ARCH_X86

// MSVC has no __builtin_cpu_supports, and Clang for Windows does not link what it needs, so this reads CPUID itself.

struct CpuidLeaf {
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;
};

CpuidLeaf cpuid_leaf(int number) {
#if HWY_COMPILER_MSVC
  std::array<int, 4> words{};
  __cpuidex(words.data(), number, 0);
  return {uint32_t(words[0]), uint32_t(words[1]), uint32_t(words[2]), uint32_t(words[3])};
#else
  CpuidLeaf leaf;  // Not through <cpuid.h>, whose macros clash with <intrin.h> on Windows.
  __asm__("cpuid" : "=a"(leaf.eax), "=b"(leaf.ebx), "=c"(leaf.ecx), "=d"(leaf.edx) : "a"(number), "c"(0));
  return leaf;
#endif
}

/// XCR0: the registers that the operating system saves when it switches threads. Needs OSXSAVE.
uint32_t saved_registers() {
#if HWY_COMPILER_MSVC
  return static_cast<uint32_t>(_xgetbv(0));
#else
  uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
#endif
}

bool has_bits(uint32_t word, std::initializer_list<int> bits) {
  uint32_t mask = 0;
  for (const int bit : bits) mask |= uint32_t{1} << bit;
  return (word & mask) == mask;
}

/// A target needs every extension that Highway lets the compiler use in it.
int64_t detect_simd_targets() {
  enum Leaf1 { Sse3 = 0, Clmul = 1, Ssse3 = 9, Fma = 12, Sse41 = 19, Sse42 = 20, Popcnt = 23, Aes = 25 };
  enum Leaf1Avx { Osxsave = 27, Avx = 28, F16c = 29 };
  enum Leaf7 { Bmi1 = 3, Avx2 = 5, Bmi2 = 8 };
  enum Xcr0 { Xmm = 1, Ymm = 2 };
  const uint32_t features = cpuid_leaf(1).ecx;
  if (!has_bits(features, {Sse3, Clmul, Ssse3, Sse41, Sse42, Popcnt, Aes})) return 0;
  const bool has_avx2 = has_bits(features, {Fma, Osxsave, Avx, F16c}) && has_bits(saved_registers(), {Xmm, Ymm}) &&
                        cpuid_leaf(0).eax >= 7 && has_bits(cpuid_leaf(7).ebx, {Bmi1, Avx2, Bmi2});
  return has_avx2 ? HWY_AVX2 | HWY_SSE4 : HWY_SSE4;
}

#elif HWY_ARCH_ARM_A64 && defined(__linux__)

/// Highway's NEON target includes AES. Without it the baseline runs, which is also NEON.
int64_t detect_simd_targets() {
  constexpr unsigned long hwcap_aes = 1 << 3;
  return (getauxval(AT_HWCAP) & hwcap_aes) != 0 ? HWY_NEON : 0;
}

#else

int64_t detect_simd_targets() { return 0; }

#endif

std::atomic<int64_t> allowed_simd_targets{-1};

}  // namespace

int64_t supported_simd_targets() {
  static const int64_t detected = detect_simd_targets();
  return (detected & allowed_simd_targets.load(std::memory_order_relaxed)) | HWY_STATIC_TARGET;
}

void limit_simd_targets(int64_t allowed) { allowed_simd_targets.store(allowed, std::memory_order_relaxed); }

}  // namespace fixstep::detail
