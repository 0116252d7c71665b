#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "broadphase/box_index.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

/// The boxes of the awake bodies' convex children, for queries. The first query after a change brings it up to date.
class QueryCache {
 public:
  /// After an edit of one body. Like `invalidate_all`, it must not run concurrently with a query.
  void invalidate(uint32_t slot) {
    if (all_stale_) return;
    current_.store(false, std::memory_order_relaxed);
    // With this many stale bodies, a full rebuild is as cheap.
    all_stale_ = stale_slots_.size() > index_.size() + 16;
    stale_slots_.push_back(slot);
  }
  /// After a step or a restore.
  void invalidate_all() {
    current_.store(false, std::memory_order_relaxed);
    all_stale_ = true;
  }

  /// Payloads are slot << 32 | child index. Safe from many threads at once.
  const BoxIndex& awake_children(const Bodies& bodies) {
    if (!current_.load(std::memory_order_acquire)) refresh(bodies);
    return index_;
  }

 private:
  void refresh(const Bodies& bodies);
  void forget_all();
  void forget(uint32_t slot);
  void add(const Bodies& bodies, uint32_t slot);

  std::atomic<bool> current_{false};
  std::mutex mutex_;
  bool all_stale_ = true;
  std::vector<uint32_t> stale_slots_;
  BoxIndex index_;
  std::vector<uint32_t> first_handle_;  ///< By slot: the start of a list of its handles, or `none`.
  std::vector<uint32_t> next_handle_;   ///< By handle.
};

}  // namespace fixstep::detail
