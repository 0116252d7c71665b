#pragma once

#include <cstddef>
#include <vector>

#include "base/inlining.hpp"

namespace fixstep::detail {

/// Kept out of line, so that hot loops stay small: once the arrays have grown, a step never calls it.
template <class T>
FIXSTEP_RARE void reserve(std::vector<T>& array, size_t size) {
  array.reserve(size);
}

/// Resizes a working array. The capacity grows by a 32nd where std::vector would double it, since these arrays are as
/// large as the world.
template <class T>
FIXSTEP_SHORT void fit(std::vector<T>& array, size_t size) {
  if (size == array.size()) return;
  if (size > array.capacity()) reserve(array, size + size / 32 + 16);
  array.resize(size);
}

template <class T>
FIXSTEP_RARE void grow_for_appending(std::vector<T>& array) {
  reserve(array, array.size() + array.size() / 8 + 64);
}

/// Returns the first of `count` new items.
template <class T>
T* extend(std::vector<T>& array, size_t count) {
  const size_t old = array.size();
  if (old + count > array.capacity()) reserve(array, old + count + old / 8 + 64);
  array.resize(old + count);
  return array.data() + old;
}

template <class T>
FIXSTEP_HOT T& append(std::vector<T>& array, const T& value) {
  if (array.size() == array.capacity()) [[unlikely]] {
    grow_for_appending(array);
  }
#ifdef __GNUC__
  // Tells the compiler that emplace_back cannot reallocate, so that it is small enough to inline.
  if (array.size() == array.capacity()) __builtin_unreachable();
#endif
  return array.emplace_back(value);
}

}  // namespace fixstep::detail
