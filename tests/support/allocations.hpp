// Replaces the program's allocator with one that counts, so only one file of a test program may include this.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace fixstep::test {

/// Of all threads, since the program began.
inline std::atomic<uint64_t> allocations{0};
/// In bytes. A test may put it back to 0.
inline std::atomic<size_t> largest_allocation{0};

inline void* counted(void* memory, size_t size) {
  allocations.fetch_add(1, std::memory_order_relaxed);
  if (size > largest_allocation) largest_allocation = size;
  return memory;
}

inline void* or_bad_alloc(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc{}; }

}  // namespace fixstep::test

// NOLINTBEGIN(cppcoreguidelines-no-malloc,misc-definitions-in-headers): this is the allocator, which may not be inline.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return fixstep::test::counted(std::malloc(size == 0 ? 1 : size), size);
}
void* operator new(size_t size) { return fixstep::test::or_bad_alloc(operator new(size, std::nothrow)); }
void* operator new(size_t size, std::align_val_t alignment) {
  const auto step = static_cast<size_t>(alignment);
  return fixstep::test::or_bad_alloc(fixstep::test::counted(std::aligned_alloc(step, (size / step + 1) * step), size));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc,misc-definitions-in-headers)
