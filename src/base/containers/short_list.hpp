#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/assert.hpp"
#include "base/inlining.hpp"

namespace fixstep::detail {

/// Bodies and pairs go through a stage's loops this many at a time, so that they stay in the cache between them.
inline constexpr uint32_t batch_length = 128;

/// The items of a batch that a first, cheap loop sets aside for a second, slower one.
class ShortList {
 public:
  FIXSTEP_HOT void add(size_t item) { add_if(true, item); }
  /// Branchless, for conditions that the processor cannot predict.
  FIXSTEP_HOT void add_if(bool condition, size_t item) {
    FIXSTEP_ASSERT(end_ - begin_ <= ptrdiff_t{batch_length});
    *end_ = static_cast<uint32_t>(item);
    end_ += condition ? 1 : 0;
  }
  [[nodiscard]] std::span<const uint32_t> items() const { return {begin_, end_}; }

  /// A separate object, so that the compiler can keep the list's two pointers in registers.
  using Storage = std::array<uint32_t, batch_length + 1>;
  explicit ShortList(Storage& storage) : begin_(storage.data()), end_(begin_) {}

 private:
  uint32_t* begin_;
  uint32_t* end_;
};

/// Calls `visit` with each batch of the items.
template <class Visit>
FIXSTEP_HOT void for_each_batch(std::span<const uint32_t> items, Visit visit) {
  for (size_t first = 0; first < items.size(); first += batch_length)
    visit(items.subspan(first, std::min<size_t>(items.size() - first, batch_length)));
}

}  // namespace fixstep::detail
