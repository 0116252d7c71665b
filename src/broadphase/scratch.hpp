#pragma once

#include <cstddef>
#include <vector>

#include "math/unit.hpp"

namespace fixstep::detail {

/// Resizes a working array. It grows by little, where std::vector would double, as these arrays follow the world's
/// size.
template <class T>
void fit(std::vector<T>& array, size_t size) {
  if (size > array.capacity()) array.reserve(size + size / 32 + 16);
  array.resize(size);
}

template <class T>
void grow_for_appending(std::vector<T>& array) {
  array.reserve(array.size() + array.size() / 8 + 64);
}

template <class T>
FIXSTEP_HOT T& append(std::vector<T>& array, const T& value) {
  if (array.size() == array.capacity()) [[unlikely]] {
    grow_for_appending(array);
  }
  array.push_back(value);
  return array.back();
}

}  // namespace fixstep::detail
