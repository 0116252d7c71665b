#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "base/assert.hpp"
#include "base/containers/scratch.hpp"

namespace fixstep::detail {

/// Union-find over numbers from zero.
class DisjointSets {
 public:
  void reset(size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0U);
  }
  [[nodiscard]] size_t size() const { return parents_.size(); }
  /// Makes an item its own set again. Call it for every item of a set, or for none.
  void isolate(uint32_t item) { parents_[item] = item; }
  FIXSTEP_SHORT void add() { append(parents_, static_cast<uint32_t>(parents_.size())); }

  uint32_t root(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  /// Points every item straight at its root, so that `flat_root` is valid until the next join.
  void flatten() {
    for (uint32_t& parent : parents_) parent = parents_[parent];
  }
  [[nodiscard]] uint32_t flat_root(uint32_t item) const {
    FIXSTEP_ASSERT(parents_[parents_[item]] == parents_[item]);
    return parents_[item];
  }

  /// The least item of a set is its root.
  void join(uint32_t a, uint32_t b) {
    const uint32_t first = root(a);
    const uint32_t second = root(b);
    parents_[first < second ? second : first] = first < second ? first : second;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace fixstep::detail
