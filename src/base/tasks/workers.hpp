#pragma once

#include <algorithm>
#include <cstdint>

#include "fixstep/tasks.hpp"

namespace fixstep::detail {

/// The fewest bodies that are worth a thread, for a pass that takes a few nanoseconds a body.
inline constexpr size_t bodies_per_thread = 2048;

/// WebAssembly without atomics has one thread, so the code that splits work is compiled out.
#if defined(__wasm__) && !defined(__wasm_atomics__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// How a step uses the machine. Nothing here changes a result.
struct Workers {
  TaskSystem* tasks = nullptr;
  bool simd = true;

  /// How many chunks to cut `count` items into, each of at least `grain` items. Several chunks for each thread balance
  /// the load. A pass that must concatenate the chunks' output sets `most_per_thread` to 1.
  [[nodiscard]] uint32_t chunks(size_t count, size_t grain, size_t most_per_thread = 4) const {
    if (!has_threads || tasks == nullptr || count < 2 * grain) return 1;
    const size_t threads = std::clamp<size_t>(tasks->concurrency(), 1, count / grain);
    return static_cast<uint32_t>(threads == 1 ? 1 : threads * std::min(count / grain / threads, most_per_thread));
  }

  static uint32_t boundary(size_t count, uint32_t chunk, uint32_t chunks) {
    return static_cast<uint32_t>(uint64_t{count} * chunk / chunks);
  }

  /// Calls `work(begin, end, chunk)` for each chunk of the items.
  template <class Work>
  void split(size_t count, uint32_t chunks, Work work) const {
    if (!has_threads || chunks == 1) return work(0U, static_cast<uint32_t>(count), 0U);
    auto run_chunk = [&](uint32_t chunk) {
      work(boundary(count, chunk, chunks), boundary(count, chunk + 1, chunks), chunk);
    };
    tasks->run(
        chunks, [](void* context, uint32_t chunk) { (*static_cast<decltype(run_chunk)*>(context))(chunk); },
        &run_chunk);
  }

  /// Calls `work(item)` for each item.
  template <class Work>
  void each(size_t count, size_t grain, Work work) const {
    split(count, chunks(count, grain), [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
      for (uint32_t item = begin; item < end; ++item) work(item);
    });
  }
};

}  // namespace fixstep::detail
