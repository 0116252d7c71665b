#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

// The build puts this before each of the engine's files. libc++ expands every std::sort to several kilobytes, a tenth
// of the module in all, so these overloads take its place. The engine's results depend on no sort's way with ties.
namespace fixstep::detail {

/// Shell's sort with Sedgewick's gaps, 4^k + 3 * 2^(k-1) + 1, which bound the worst case by n^(4/3).
template <class T, class Less>
void shell_sort(T* items, std::size_t count, Less& less) {
  int level = 0;
  while ((std::size_t{8} << (2 * level)) < count && level < 13) ++level;
  for (; level >= 0; --level) {
    const std::size_t gap = level == 0 ? 1 : (std::size_t{1} << (2 * level)) + (std::size_t{3} << (level - 1)) + 1;
    for (std::size_t next = gap; next < count; ++next) {
      T item = std::move(items[next]);
      std::size_t place = next;
      for (; place >= gap && less(item, items[place - gap]); place -= gap) items[place] = std::move(items[place - gap]);
      items[place] = std::move(item);
    }
  }
}

}  // namespace fixstep::detail

// This leans on libc++'s own iterator type, which is safe only because the version of Emscripten is pinned.
namespace std {

template <class T, class Less>
void sort(T* first, T* last, Less less) {
  fixstep::detail::shell_sort(first, static_cast<size_t>(last - first), less);
}

template <class T, class Less>
void sort(__wrap_iter<T*> first, __wrap_iter<T*> last, Less less) {
  std::sort(first.base(), last.base(), less);
}

template <class T>
void sort(__wrap_iter<T*> first, __wrap_iter<T*> last) {
  std::sort(first.base(), last.base(), [](const T& a, const T& b) { return a < b; });
}

}  // namespace std
