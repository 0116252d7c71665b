#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "broadphase/scratch.hpp"

namespace fixstep::detail {

/// Union-find over numbers from zero.
class DisjointSets {
 public:
  void reset(size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0U);
  }
  FIXSTEP_SHORT void add() { append(parents_, static_cast<uint32_t>(parents_.size())); }

  uint32_t root(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(uint32_t a, uint32_t b) {
    const uint32_t first = root(a);
    const uint32_t second = root(b);
    parents_[first < second ? second : first] = first < second ? first : second;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace fixstep::detail
