#pragma once

#include "capi/boundary.hpp"
#include "capi/loans.hpp"

namespace fixstep::detail::capi {

/// The three arguments through which a call lends an array of structs of the caller's size.
template <class C>
class ListOutput {
 public:
  ListOutput(uint32_t item_size, const char* size_field, const C** first, uint32_t* count)
      : item_size_(checked_size(item_size, size_field)),
        first_(required(first, "out")),
        count_(required(count, "count")) {}

  /// For what is lent in every tick: it reuses `memory`.
  template <class List, class Convert>
  void lend(const List& list, std::vector<uint64_t>& memory, Convert convert) const {
    memory.resize(list.size() * item_size_ / sizeof(uint64_t));
    fill(list, memory.data(), convert);
  }

  template <class List, class Convert>
  void lend(const List& list, Loans& loans, Convert convert) const {
    fill(list, loans.allocate<char>(list.size() * item_size_), convert);
  }

 private:
  template <class List, class Convert>
  void fill(const List& list, void* memory, Convert convert) const {
    count_ = Output{static_cast<C*>(memory), item_size_, list.size()}.fill(list, convert);
    first_ = static_cast<const C*>(memory);
  }

  uint32_t item_size_;
  const C*& first_;
  uint32_t& count_;
};

}  // namespace fixstep::detail::capi
