#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "broadphase/box_index.hpp"
#include "state/bodies/bodies.hpp"
#include "world/queries/category_tree.hpp"

namespace fixstep::detail {

/// What only queries need: the boxes of the awake bodies' convex children, and a tree for each mask that `nearest` is
/// often given. The first query after a change brings the boxes up to date.
class QueryCache {
 public:
  /// After an edit of one body. Like `invalidate_all`, it must not run concurrently with a query.
  void invalidate(uint32_t slot) {
    masks_in_use_ = 0;
    if (all_stale_) return;
    current_.store(false, std::memory_order_relaxed);
    // With this many stale bodies, a full rebuild is as cheap.
    all_stale_ = stale_slots_.size() > index_.size() + 16;
    stale_slots_.push_back(slot);
  }
  /// After a step or a restore.
  void invalidate_all() {
    masks_in_use_ = 0;
    current_.store(false, std::memory_order_relaxed);
    all_stale_ = true;
  }

  /// Payloads are slot << 32 | child index. Safe from many threads at once.
  const BoxIndex& awake_children(const Bodies& bodies) {
    if (!current_.load(std::memory_order_acquire)) refresh(bodies);
    return index_;
  }

  /// Counts `searches` more with this mask, and gives its tree once they are enough to pay for building it, or else
  /// null. `indexed` is the number of static and sleeping children. Safe from many threads at once.
  const CategoryTree* tree_for(const Bodies& bodies, size_t indexed, uint32_t mask, size_t searches);

 private:
  /// The use of one mask since the world last changed.
  struct MaskUse {
    uint32_t mask = 0;
    size_t searches = 0;
    bool built = false;
    CategoryTree tree;
  };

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
  std::array<MaskUse, 32> masks_;
  size_t masks_in_use_ = 0;
};

}  // namespace fixstep::detail
