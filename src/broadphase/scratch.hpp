#pragma once

#include <cstddef>
#include <vector>

namespace fixstep::detail {

/// Resizes a working array. It grows by an eighth, where std::vector would double, as these arrays follow the world's
/// size.
template <class T>
void fit(std::vector<T>& array, size_t size) {
  if (size > array.capacity()) array.reserve(size + size / 8 + 16);
  array.resize(size);
}

template <class T>
T& append(std::vector<T>& array, const T& value) {
  if (array.size() == array.capacity()) [[unlikely]] {
    array.reserve(array.size() + array.size() / 4 + 64);
  }
  return array.emplace_back(value);
}

}  // namespace fixstep::detail
