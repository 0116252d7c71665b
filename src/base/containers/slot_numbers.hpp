#pragma once

#include <span>
#include <vector>

#include "base/assert.hpp"
#include "base/containers/scratch.hpp"
#include "base/containers/slot_index.hpp"

namespace fixstep::detail {

/// A sparse set: numbers some slots from 0 in the order they are added. Clearing costs what it holds, and not the
/// number of slots that there are.
class SlotNumbers {
 public:
  /// Empties it, and makes room for the slots below `slot_count`.
  void reset(size_t slot_count) {
    for (const uint32_t slot : slots_) numbers_[slot] = none;
    slots_.clear();
    if (numbers_.size() < slot_count) grow(slot_count);
  }

  /// Returns its number.
  FIXSTEP_HOT uint32_t add(uint32_t slot) {
    FIXSTEP_ASSERT(!contains(slot));
    const uint32_t number = numbers_[slot] = size();
    append(slots_, slot);
    return number;
  }

  /// A slot's number, or `none`.
  uint32_t operator[](uint32_t slot) const { return numbers_[slot]; }
  [[nodiscard]] bool contains(uint32_t slot) const { return numbers_[slot] != none; }
  /// By number.
  [[nodiscard]] std::span<const uint32_t> slots() const { return slots_; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(slots_.size()); }
  [[nodiscard]] bool empty() const { return slots_.empty(); }

 private:
  FIXSTEP_RARE void grow(size_t slot_count) {
    const size_t old = numbers_.size();
    fit(numbers_, slot_count);
    for (uint32_t& number : std::span{numbers_}.subspan(old)) number = none;
  }

  std::vector<uint32_t> numbers_;
  std::vector<uint32_t> slots_;
};

}  // namespace fixstep::detail
