#pragma once

#include <string_view>
#include <vector>

#include "base/containers/slot_index.hpp"

namespace fixstep::detail {

/// Unique names by slot, in flat arrays. A world without names pays nothing.
class Names {
 public:
  [[nodiscard]] std::string_view of(uint32_t slot) const {
    if (slot >= spans_.size()) return {};
    return {text_.data() + spans_[slot].start, spans_[slot].size};
  }
  /// The slot, or `none`.
  [[nodiscard]] uint32_t find(std::string_view name) const;
  /// An empty name clears the slot's. No other slot may have the name.
  void set(uint32_t slot, std::string_view name);

 private:
  struct Span {
    uint32_t start = 0;
    uint32_t size = 0;
  };

  void compact();

  std::vector<Span> spans_;
  std::vector<char> text_;
  size_t unused_ = 0;
  SlotIndex index_;
};

}  // namespace fixstep::detail
