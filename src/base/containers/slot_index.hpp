#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fixstep::detail {

inline constexpr uint32_t none = UINT32_MAX;

constexpr uint32_t spread(uint64_t value) {
  return static_cast<uint32_t>(((value ^ (value >> 29)) * 0x9E3779B97F4A7C15ULL) >> 32);
}

/// A hash table with linear probing that finds rows of another array by their content. It holds only row numbers, in
/// one flat array, so that a checkpoint
/// copies it without allocating. `hash_of(row)` must give the hash that the row was inserted with.
class SlotIndex {
 public:
  template <class Matches>
  [[nodiscard]] uint32_t find(uint32_t hash, Matches matches) const {
    if (cells_.empty()) return none;
    for (uint32_t at = hash & mask();; at = (at + 1) & mask()) {
      const uint32_t row = cells_[at];
      if (row == none || matches(row)) return row;
    }
  }

  /// The table, whose size is a power of two. A search starts at the hash's low bits.
  [[nodiscard]] std::span<const uint32_t> cells() const {
    return cells_.empty() ? std::span<const uint32_t>{&none, 1} : std::span{cells_};
  }

  template <class HashOf>
  void insert(uint32_t row, HashOf hash_of) {
    if (2 * ++count_ > cells_.size()) {
      std::vector<uint32_t> old(cells_.empty() ? 16 : 2 * cells_.size(), none);
      old.swap(cells_);
      for (const uint32_t kept : old) {
        if (kept != none) cell(hash_of(kept), none) = kept;
      }
    }
    cell(hash_of(row), none) = row;
  }

  template <class HashOf>
  void erase(uint32_t row, HashOf hash_of) {
    auto hole = static_cast<uint32_t>(&cell(hash_of(row), row) - cells_.data());
    for (uint32_t at = (hole + 1) & mask(); cells_[at] != none; at = (at + 1) & mask()) {
      if (((at - hash_of(cells_[at])) & mask()) < ((at - hole) & mask())) continue;
      cells_[hole] = cells_[at];
      hole = at;
    }
    cells_[hole] = none;
    --count_;
  }

  /// The cell that holds `row`, for renumbering it.
  uint32_t& cell(uint32_t hash, uint32_t row) {
    uint32_t at = hash & mask();
    while (cells_[at] != row) at = (at + 1) & mask();
    return cells_[at];
  }

 private:
  [[nodiscard]] uint32_t mask() const { return static_cast<uint32_t>(cells_.size()) - 1; }

  std::vector<uint32_t> cells_;
  uint32_t count_ = 0;
};

}  // namespace fixstep::detail
