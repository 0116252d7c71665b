#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace fixstep::detail::capi {

/// Owns the text, arrays, nested structs and handles that a call's results point to, until it is cleared.
class Loans {
 public:
  void clear() {
    blocks_.clear();
    held_.clear();
  }

  void hold(std::shared_ptr<const void> owner) { held_.push_back(std::move(owner)); }

  /// Null for no items.
  template <class C>
  C* allocate(size_t count) {
    if (count == 0) return nullptr;
    return reinterpret_cast<C*>(blocks_.emplace_back(count * sizeof(C)).data());
  }

  const char* text(const std::string& text) {
    char* copy = allocate<char>(text.size() + 1);
    std::memcpy(copy, text.c_str(), text.size() + 1);
    return copy;
  }

 private:
  std::vector<std::vector<std::byte>> blocks_;
  std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace fixstep::detail::capi
